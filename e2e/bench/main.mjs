import os from 'node:os'
import { parseArgs } from 'node:util'
import { hasDisplay } from '../../resources/setup/find.mjs'
import { ensureBuilt, ensureDependencies } from '../../resources/setup/project.mjs'
import { fail, succeeds } from '../../resources/setup/run.mjs'
import { ensureElectron } from '../../resources/setup/runtime.mjs'
import { ensureSystemPackages, missingFor } from '../../resources/setup/system-packages.mjs'
import { conflicts } from './conflicts.mjs'
import { gates } from './gates.mjs'
import { hooks } from './hooks.mjs'
import { idle } from './idle.mjs'
import { alone, clones, history, hosts, lands } from './lands.mjs'
import { large } from './large.mjs'
import { notices, status, who } from './reads.mjs'
import { swarm } from './swarm.mjs'
import { worktrees } from './worktrees.mjs'

// Playwright is loaded late, because a fresh clone has to install it first.
const window = async (options) => (await import('./window.mjs')).window(options)
const ROWS = {
  lands,
  clones,
  alone,
  swarm,
  gates,
  who,
  notices,
  status,
  hooks,
  history,
  hosts,
  worktrees,
  large,
  conflicts,
  idle,
  window,
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '4' },
    minutes: { type: 'string', default: '10' },
    agents: { type: 'string', multiple: true },
    files: { type: 'string', multiple: true },
    surface: { type: 'string', multiple: true, default: ['node', 'electron'] },
  },
})
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name))
if (unknown) fail(`there is no benchmark "${unknown}". There are: ${Object.keys(ROWS).join(', ')}`)

ensureDependencies()
ensureBuilt()
if (values.surface.includes('electron')) {
  ensureSystemPackages(missingFor.window, missingFor.virtualDisplay)
  if (!ensureElectron()) fail('no Electron runtime could be installed. Pass --surface node')
  if (!hasDisplay()) {
    const display = ['--auto-servernum', '--server-args=-screen 0 1920x1200x24']
    process.exit(succeeds('xvfb-run', [...display, ...process.argv], { stdio: 'inherit' }) ? 0 : 1)
  }
}

const options = {
  rounds: Number(values.rounds),
  seconds: Number(values.seconds),
  minutes: Number(values.minutes),
  agents: values.agents?.map(Number),
  files: values.files?.map(Number),
  surfaces: values.surface,
}
console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.versions.node}, load ${os.loadavg()[0]}`,
)
console.log('Each figure is a median, with the lowest and the highest round after it.\n')
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) await ROWS[name](options)
