const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'
// 60 random bits: unique across machines, and short enough for a model to copy.
const LENGTH = 12

// Every call takes an id, and asking the system for a few bytes costs as much as asking for many.
const pool = new Uint8Array(LENGTH * 256)
let used = pool.length

export function newId(prefix: string): string {
  if (used === pool.length) {
    crypto.getRandomValues(pool)
    used = 0
  }
  let id = `${prefix}_`
  for (const byte of pool.subarray(used, (used += LENGTH))) id += ALPHABET.charAt(byte % ALPHABET.length)
  return id
}
