import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { ratio, report, spread, timed } from './figures.mjs'
import { Rig, run, sourceFile } from './rig.mjs'

const INSTALLED_FILES = 15_000
const FILES_PER_PACKAGE = 30
// Long enough for a new spare to settle, and for the host to have first looked at a new worktree.
const REST_MS = 3000

/** A folder of packages. Copying it is the set-up, which is quicker than any real install. */
function packageStore(rig) {
  const store = path.join(rig.root, 'packages')
  for (let n = 0; n < INSTALLED_FILES; n++) {
    const folder = path.join(store, `p${Math.floor(n / FILES_PER_PACKAGE)}`)
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(path.join(folder, `f${n}.js`), `exports.value = ${n}\n`.repeat(20))
  }
  return store
}

/** Resolves when a spare is ready, and the host has nothing left to delete. */
export async function spareReady(rig) {
  const inState = (pattern) =>
    fs.readdirSync(rig.env.SWARMDECK_HOME).flatMap((name) => {
      const folder = path.join(rig.env.SWARMDECK_HOME, name, pattern)
      return fs.existsSync(folder) ? fs.readdirSync(folder).map((entry) => path.join(folder, entry)) : []
    })
  const isReady = (file) => file.endsWith('.json') && JSON.parse(fs.readFileSync(file, 'utf8')).stamp
  while (!inState('spares').some(isReady) || inState('trash').length > 0) await pause(200)
}

async function atRest(rig) {
  await spareReady(rig)
  await pause(REST_MS)
}

async function oneTask(rig, dir, agent, round) {
  await atRest(rig)
  const [start, started] = await timed(() => agent.call('task_start', { task: `Round ${round}`, worktree: true }))
  if (started.setup !== 'done' || !fs.existsSync(path.join(started.worktree, 'node_modules/p0/f0.js')))
    throw new Error(`The task got no worktree that is set up: ${JSON.stringify(started)}`)
  fs.writeFileSync(path.join(started.worktree, sourceFile(0)), 'edited\n')
  await atRest(rig)
  const [end, ended] = await timed(() => agent.call('task_end'))
  if (rig.git(dir, ['diff', '--name-only', 'main', ended.saved_ref]) !== sourceFile(0))
    throw new Error('The edit was not saved.')
  return { start, end }
}

/** `task_start` with a spare ready and `task_end` with an edit to save, beside `git worktree add` and the set-up. */
export async function worktrees({ rounds, files = [20_000] }) {
  for (const count of files) {
    await Rig.during(async (rig) => {
      const setup = ['cp', '-R', packageStore(rig), 'node_modules']
      const settings = JSON.stringify({ worktree: { setup, spare: 1 } })
      const dir = rig.repo('shop', count, { '.gitignore': 'node_modules/\n', 'swarmdeck.yaml': settings })
      const [agent] = await (await rig.host(dir, 'node', '--trust')).agents(1)
      const times = { plain: [], start: [], end: [] }
      for (let round = 0; round < rounds; round++) {
        await atRest(rig)
        const cwd = path.join(rig.root, `plain-${round}`)
        const [plain] = await timed(async () => {
          await run('git', ['worktree', 'add', '--quiet', '--detach', cwd], { cwd: dir, env: rig.env })
          await run(setup[0], setup.slice(1), { cwd })
        })
        for (const [name, ms] of Object.entries({ plain, ...(await oneTask(rig, dir, agent, round)) }))
          times[name].push(ms)
      }
      report(`Worktrees, ${count} files and ${INSTALLED_FILES} installed ones`, {
        'git worktree add and the set-up': spread(times.plain, ' ms'),
        'task_start with a spare': `${spread(times.start, ' ms')}, ${ratio(times.start, times.plain)}`,
        task_end: `${spread(times.end, ' ms')}, ${ratio(times.end, times.plain)}`,
      })
    })
  }
}
