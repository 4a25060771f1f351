const VERBS = 'Round Cache Rename Validate Translate Retry Index Compress Audit Paginate Throttle Export'.split(' ')
const NOUNS = 'invoices avatars tokens orders carts coupons reviews parcels refunds sessions prices stock'.split(' ')

/** A seeded generator, so that every run makes the same choices. */
export function randomFrom(seed) {
  let state = (seed * 2_654_435_761 + 1) % 2 ** 32
  return () => (state = (state * 1_664_525 + 1_013_904_223) % 2 ** 32) / 2 ** 32
}

export function taskWords(random) {
  const pick = (words) => words[Math.floor(random() * words.length)]
  return `${pick(VERBS)} the ${pick(NOUNS)} of ${pick(NOUNS)}, ticket ${Math.floor(random() * 1e6)}`
}
