import { PRODUCTS } from '../catalog/catalog'

export function search(words: string) {
  return PRODUCTS.filter(({ name }) => name.includes(words))
}
