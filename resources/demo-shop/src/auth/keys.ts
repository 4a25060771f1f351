export const KEYS = [{ id: 'spring', variable: 'SHOP_KEY_SPRING' }]

export function signingKey() {
  return process.env[KEYS[0].variable] ?? ''
}
