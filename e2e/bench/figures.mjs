export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]
}

export function rounded(value) {
  return Number(value.toPrecision(3)).toLocaleString('en-US')
}

/** The median, and after it the lowest and the highest. */
export function spread(values, unit = '') {
  const range = values.length > 1 ? ` (${rounded(Math.min(...values))}-${rounded(Math.max(...values))})` : ''
  return `${rounded(percentile(values, 0.5))}${unit}${range}`
}

/** Round by round, so that a slow minute of the machine touches both sides. */
export function ratio(ours, theirs) {
  return spread(
    ours.map((value, round) => value / theirs[round]),
    'x',
  )
}

export function report(label, figures) {
  console.log(
    `${label}\n${Object.entries(figures)
      .map(([name, value]) => `  ${name}: ${value}`)
      .join('\n')}`,
  )
}

/** Runs each of `measures` once a round, in turn, and gathers what they resolve to by name. */
export async function inRounds(rounds, measures) {
  const results = Object.fromEntries(Object.keys(measures).map((name) => [name, []]))
  for (let round = 0; round < rounds; round++)
    for (const [name, measure] of Object.entries(measures)) results[name].push(await measure())
  return results
}

/** Every worker repeats `step` without pause for `seconds`. Resolves to the steps per second. */
export async function rate(workers, seconds, step) {
  const began = performance.now()
  let steps = 0
  const work = async (worker, index) => {
    while (performance.now() - began < seconds * 1000) {
      await step(worker, index)
      steps++
    }
  }
  await Promise.all(workers.map(work))
  return steps / ((performance.now() - began) / 1000)
}

/** Resolves to the milliseconds that `work` took, and its result. */
export async function timed(work) {
  const began = performance.now()
  const result = await work()
  return [performance.now() - began, result]
}
