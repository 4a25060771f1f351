export function averageRating(stars: number[]) {
  return stars.reduce((sum, one) => sum + one, 0) / stars.length
}
