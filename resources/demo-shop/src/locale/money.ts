export function formatMoney(cents: number) {
  return `${cents / 100} EUR`
}
