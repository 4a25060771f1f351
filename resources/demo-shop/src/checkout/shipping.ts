export function shippingCents(orderCents: number, country: string) {
  return 495
}
