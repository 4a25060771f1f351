export function discounted(cents: number, off: number) {
  return cents - off
}
