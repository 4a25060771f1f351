import { PRODUCTS } from '../catalog/catalog'

export function listProducts() {
  return PRODUCTS
}
