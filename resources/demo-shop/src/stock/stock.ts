export function isLow(inStock: number) {
  return inStock < 3
}
