import path from 'node:path'
import { parseArgs } from 'node:util'
import pLimit from 'p-limit'
import { ensureBuilt } from '../../resources/setup/project.mjs'
import { runModel } from '../model/run.mjs'
import { soak } from './soak.mjs'

// A host often waits for git, so three keep two cores busy.
const SEEDS_AT_ONCE = 3
const [text, flag] = [{ type: 'string' }, { type: 'boolean' }]
const modelOptions = { steps: text, seeds: text, agents: text, cli: text, trace: flag }
const { values } = parseArgs({ options: { kills: text, seed: { ...text, default: '1' }, ...modelOptions } })

function whole(name, usual) {
  const number = Number(values[name] ?? usual)
  if (Number.isSafeInteger(number) && number >= 0) return number
  throw new Error(`--${name} takes a whole number, not ${JSON.stringify(values[name])}.`)
}

async function model() {
  const settings = {
    steps: whole('steps', 1000),
    agents: whole('agents', 4),
    cli: values.cli && path.resolve(values.cli),
  }
  const seeds = Array.from({ length: whole('seeds', values.steps ? 1 : 20) }, (_, n) => whole('seed') + n)
  const runs = await pLimit(SEEDS_AT_ONCE).map(seeds, async (seed) => {
    const run = await runModel({ seed, ...settings })
    if (values.trace) console.log(run.trace.join('\n'))
    console.log(run.reports.join('\n\n') || `Seed ${seed}: ${run.figures.steps} steps, and no rule broken.`)
    return run
  })
  console.table(Object.fromEntries(runs.map(({ figures }, n) => [`seed ${seeds[n]}`, figures])))
  const broken = seeds.filter((_, n) => runs[n].reports.length > 0)
  if (broken.length > 0) throw new Error(`A rule broke with seed ${broken.join(', ')}.`)
}

// The options choose the model, the kills or both. With none, both run.
const asksForModel = Object.keys(modelOptions).some((name) => name in values)
const asksForKills = 'kills' in values

if (!values.cli || asksForKills) ensureBuilt()
try {
  if (asksForModel || !asksForKills) await model()
  if (asksForKills || !asksForModel)
    console.table(await soak({ kills: whole('kills', 200), seed: whole('seed'), progress: console.log }))
  console.log('Every invariant holds.')
} catch (error) {
  console.error(error)
  // The scripted agents would go on calling a host that has gone.
  process.exit(1)
}
