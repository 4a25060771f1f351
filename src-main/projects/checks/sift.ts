export interface Sieve<Item, Fault> {
  /** What is wrong with these together, if anything. */
  test(items: readonly Item[]): Promise<Fault | undefined>
  /** Called for each that fails on top of those accepted before it. */
  reject(item: Item, fault: Fault): void
}

/**
 * Finds the items that can go together, by testing all at once and bisecting a failure. The answer, unless it is empty,
 * is itself a set that passed.
 */
export async function sift<Item, Fault>(items: readonly Item[], sieve: Sieve<Item, Fault>): Promise<Item[]> {
  const accepted: Item[] = []
  const rest = [...items]
  let size = rest.length
  let rejected = 0
  while (rest.length > 0) {
    let [good, bad] = [0, Math.min(size, rest.length)]
    let fault = await sieve.test([...accepted, ...rest.slice(0, bad)])
    if (fault === undefined) {
      accepted.push(...rest.splice(0, bad))
      size *= 2
      continue
    }
    while (bad - good > 1) {
      const middle = (good + bad) >> 1
      const found = await sieve.test([...accepted, ...rest.slice(0, middle)])
      if (found === undefined) good = middle
      else [bad, fault] = [middle, found]
    }
    accepted.push(...rest.splice(0, good))
    for (const culprit of rest.splice(0, 1)) sieve.reject(culprit, fault)
    // One bad item is the usual case. Where there are more, smaller groups take fewer runs.
    size = ++rejected === 1 ? rest.length : Math.max(1, good)
  }
  return accepted
}
