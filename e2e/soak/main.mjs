import { parseArgs } from 'node:util'
import { ensureBuilt } from '../../resources/setup/project.mjs'
import { soak } from './soak.mjs'

const options = { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } }
const { values } = parseArgs({ options })

ensureBuilt()
try {
  console.table(await soak({ kills: Number(values.kills), seed: Number(values.seed), progress: console.log }))
  console.log('Every invariant holds.')
} catch (error) {
  console.error(error)
  // The scripted agents would go on calling a host that has gone.
  process.exit(1)
}
