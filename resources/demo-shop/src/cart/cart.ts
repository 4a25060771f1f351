export const MAX_QUANTITY = 10

export function addToCart(cart: Map<string, number>, sku: string) {
  cart.set(sku, Math.min(MAX_QUANTITY, (cart.get(sku) ?? 0) + 1))
}
