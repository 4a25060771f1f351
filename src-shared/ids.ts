const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'
// 60 random bits: unique across machines, and short enough for a model to copy.
const LENGTH = 12

export function newId(prefix: string): string {
  let id = `${prefix}_`
  for (const byte of crypto.getRandomValues(new Uint8Array(LENGTH))) id += ALPHABET.charAt(byte % ALPHABET.length)
  return id
}
