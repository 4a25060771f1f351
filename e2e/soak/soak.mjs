import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { CLI, Rig, run } from '../bench/rig.mjs'
import { verify } from './invariants.mjs'
import { seeded } from './seeded.mjs'
import { BATCHER, SENDERS, Swarm, WORKERS } from './swarm.mjs'
import { Victim } from './victim.mjs'

// A host whose step does not come is killed by the clock, and that step is tried again later.
const STEP_PATIENCE_MS = 6000
const LONGEST_LIFE_MS = 2000
const FINISH_MS = 100_000
const MANIFEST = 'projects:\n  api: {}\n  web: {}\n  left: { tags: [batch] }\n  right: { tags: [batch] }\n'
const SETTINGS = 'checks:\n  - { name: gate, command: [test, -f, base.txt], gate: true, projects: [api] }\n'

const deadline = (ms) => pause(ms, undefined, { ref: false })

function layOut(rig, seed) {
  const workspace = path.join(rig.root, 'workspace')
  const rows = SENDERS.map((name) => `${name} at 0.\n${'-\n'.repeat(4)}`).join('')
  for (const project of ['api', 'web', 'left', 'right'])
    rig.repo(`workspace/${project}`, 0, { 'base.txt': 'base\n', 'hand.txt': 'hand\n', 'rows.txt': rows })
  fs.writeFileSync(path.join(workspace, '.meta.yaml'), MANIFEST)
  fs.writeFileSync(path.join(workspace, 'swarmdeck.yaml'), `${SETTINGS}gates_at_once: ${seed % 2 === 0 ? 3 : 1}\n`)
  return workspace
}

/** What git tells a person to do after a power cut. Swarmdeck itself never deletes a lock. */
function deleteStaleLocks(workspace) {
  const locks = fs.readdirSync(workspace, { recursive: true }).filter((file) => /\.git\/.*\.lock$/.test(file))
  for (const lock of locks) fs.rmSync(path.join(workspace, lock))
  return locks.length
}

/** Kills the host once: at the step that has been tried least, or by the clock. Resolves to the trap that sprang. */
async function killOnce(victim, tried, random) {
  const traps = victim.steps().flatMap((step) => [`before ${step}`, `after ${step}`])
  const least = Math.min(...traps.map((trap) => tried.get(trap) ?? 0))
  const choices = random() < 0.8 ? traps.filter((trap) => (tried.get(trap) ?? 0) === least) : []
  const trap = choices[Math.floor(random() * choices.length)]
  await victim.start(trap)
  const early = await Promise.race([victim.exited, deadline(trap ? STEP_PATIENCE_MS : random() * LONGEST_LIFE_MS)])
  assert.equal(await victim.end('SIGKILL'), 'SIGKILL', 'The host lives until it is killed')
  if (trap) tried.set(trap, (tried.get(trap) ?? 0) + (early ? 1 : 0.6))
  return early && trap
}

/** Runs a swarm through `kills` crashes of its host, and checks what is left. Resolves to the figures. */
export function soak({ kills, seed, progress = () => {} }) {
  return Rig.during(async (rig) => {
    const random = seeded(seed)
    const workspace = layOut(rig, seed)
    const cli = async (...args) =>
      JSON.parse((await run(process.execPath, [CLI, ...args, '--json'], { cwd: workspace, env: rig.env })).stdout)
    const victim = new Victim(rig, workspace)
    const { mcp_url: url } = await victim.start()
    const agents = await cli('agent', 'add', ...SENDERS, ...WORKERS, BATCHER)
    const tokens = new Map(agents.map(({ name, token }) => [name, token]))
    const batchLog = path.join(rig.root, 'batches')
    fs.writeFileSync(batchLog, '')
    const scene = { rig, workspace, url, tokens, cli, random: seeded(seed + 1), batchLog }
    const swarm = new Swarm(scene)
    const working = swarm.run()
    const unlessBroken = (step) => Promise.race([step, working])

    // Long enough for the wrapper to have seen the steps of a land and of a rollback.
    while (swarm.lands.length < agents.length || swarm.rollbacks === 0) await unlessBroken(pause(100))
    await victim.end('SIGTERM')
    const tried = new Map()
    const sprung = []
    const figures = { kills, withTheirPrograms: 0, staleLocks: 0 }
    for (let kill = 1; kill <= kills; kill++) {
      const trap = await unlessBroken(killOnce(victim, tried, random))
      if (trap) sprung.push(trap)
      // Not near the end, where it would hide the processes that hosts have failed to end.
      const isPowerCut = random() < 0.35 && kill < kills - 2
      if (isPowerCut) {
        victim.killAll()
        figures.withTheirPrograms++
        figures.staleLocks += deleteStaleLocks(workspace)
      }
      progress(
        `${kill} ${trap || 'by the clock'}${isPowerCut ? ', with its programs' : ''}: ${swarm.lands.length} lands`,
      )
    }

    swarm.ending = true
    await victim.start()
    await Promise.race([working, deadline(FINISH_MS).then(() => assert.fail('The swarm cannot finish its work.'))])
    assert.equal(await victim.end('SIGTERM'), 0)
    for (let look = 0; look < 50 && victim.processes().length > 0; look++) await pause(100)
    assert.deepEqual(victim.processes(), [], 'No process is left')
    verify(scene, swarm)
    const { lands, handCommits, drafts, rollbacks } = swarm
    const work = { lands: lands.length, handCommits: handCommits.length, savedDrafts: drafts.length, rollbacks }
    return { ...figures, atAStep: sprung.length, differentSteps: new Set(sprung).size, ...work }
  })
}
