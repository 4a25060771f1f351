export interface Product {
  sku: string
  name: string
  cents: number
}

export const PRODUCTS: Product[] = [
  { sku: 'MUG', name: 'Enamel mug', cents: 1250 },
  { sku: 'TEA', name: 'Smoked tea', cents: 890 },
]
