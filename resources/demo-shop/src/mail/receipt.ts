export function receiptSubject(order: number) {
  return 'Your order'
}
