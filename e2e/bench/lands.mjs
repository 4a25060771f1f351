import path from 'node:path'
import { inRounds, rate, ratio, report, rounded, spread } from './figures.mjs'
import { batchedCeiling, clonePerAgent, inSeries, nextFiles } from './git-baselines.mjs'
import { Rig, usageOf, verifyLands } from './rig.mjs'

const SMALL = 208
const LARGE = 20_000
// More checkouts of the large repository would only measure the disk.
const MAX_CLONED_FILES = 320_000
// Until then, V8 is still compiling.
const WARM_UP_S = 8

/** Lands a second. Every answer must be `landed`, and its changeset goes into `landed`. */
function landing(clients, count, seconds, landed) {
  return rate(clients, seconds, async (client, agent) => {
    const changes = nextFiles(agent, count).map(([file, content]) => ({ path: file, content }))
    const answer = await client.call('commit_and_land', { message: 'Change', changes })
    if (answer.status !== 'landed') throw new Error(`A land did not land: ${JSON.stringify(answer)}`)
    landed.push(answer.changeset)
  })
}

function measureLands({ rounds, seconds }, { surface, count, agents }, baselines) {
  return Rig.during(async (rig) => {
    const [dir, plain] = [rig.repo('served', count), rig.repo('plain', count)]
    const host = await rig.host(dir, surface)
    const clients = await host.agents(agents)
    const landed = []
    await landing(clients, count, WARM_UP_S, landed)
    const [before, warm] = [usageOf(host.pid), landed.length]
    const others = Object.entries(baselines).map(([name, measure]) => [
      name,
      () => measure(rig, plain, count, agents, seconds / 2),
    ])
    const rates = await inRounds(rounds, {
      ours: () => landing(clients, count, seconds, landed),
      ...Object.fromEntries(others),
    })
    const after = usageOf(host.pid)
    verifyLands(rig, dir, landed)
    const cost = (kind) => rounded((after[kind] - before[kind]) / (landed.length - warm))
    return { rates, cost: `${cost('cpuMs')} ms in the host, ${cost('childrenMs')} ms in git` }
  })
}

export async function lands(options) {
  for (const surface of options.surfaces) {
    for (const count of options.files ?? [SMALL, LARGE]) {
      for (const agents of surface === 'node' ? (options.agents ?? [256, 64, 16]) : [256]) {
        const baselines = { 'add and commit': inSeries, 'batched ceiling': batchedCeiling }
        const { rates, cost } = await measureLands(options, { surface, count, agents }, baselines)
        const beside = Object.keys(baselines).map((name) => [
          name,
          `${spread(rates[name], '/s')}, so ${ratio(rates.ours, rates[name])}`,
        ])
        report(`${agents} agents landing, ${count} files, ${surface}`, {
          lands: spread(rates.ours, '/s'),
          ...Object.fromEntries(beside),
          'processor time per land': cost,
        })
      }
    }
  }
}

export async function clones({ seconds }) {
  for (const count of [SMALL, LARGE]) {
    for (const agents of [16, 64, 256].filter((number) => number * count <= MAX_CLONED_FILES)) {
      const pushes = await Rig.during((rig) => clonePerAgent(rig, rig.repo('seed', count), count, agents, seconds * 2))
      report(`${agents} agents with a clone each and no Swarmdeck, ${count} files`, { pushes: `${rounded(pushes)}/s` })
    }
  }
}

export async function alone(options) {
  for (const surface of options.surfaces) {
    const { rates } = await measureLands(options, { surface, count: SMALL, agents: 1 }, { plain: inSeries })
    const times = (perSecond) =>
      spread(
        perSecond.map((value) => 1000 / value),
        ' ms',
      )
    report(`One agent's land, alone, ${surface}`, {
      land: times(rates.ours),
      'add and commit': times(rates.plain),
      'its time': ratio(rates.plain, rates.ours),
    })
  }
}

/** One host and one repository, measured again as its own lands pile up. */
export function history({ rounds, seconds }) {
  return Rig.during(async (rig) => {
    const dir = rig.repo('served', SMALL)
    const host = await rig.host(dir)
    const clients = await host.agents(256)
    const landed = []
    for (const mark of [1000, 10_000, 100_000]) {
      while (landed.length < mark) await landing(clients, SMALL, 1, landed)
      const { ours } = await inRounds(rounds, { ours: () => landing(clients, SMALL, seconds / 2, landed) })
      const packs = /^packs: (\d+)/m.exec(rig.git(dir, ['count-objects', '-v']))[1]
      report(`256 agents after ${mark} lands`, {
        lands: spread(ours, '/s'),
        packs,
        peak: `${rounded(usageOf(host.pid).peakMb)} MB`,
      })
    }
    verifyLands(rig, dir, landed)
  })
}

/** 64 agents in all, shared out among hosts that land through one remote. */
export async function hosts({ rounds, seconds }) {
  for (const count of [1, 2, 4]) {
    await Rig.during(async (rig) => {
      const remote = path.join(rig.root, 'remote.git')
      rig.git(rig.repo('seed', SMALL, { 'swarmdeck.yaml': 'remote: origin\n' }), [
        'clone',
        '--quiet',
        '--bare',
        '.',
        remote,
      ])
      const sides = []
      for (let side = 0; side < count; side++) {
        rig.git(rig.root, ['clone', '--quiet', remote, `host${side}`])
        sides.push(
          await (await rig.host(path.join(rig.root, `host${side}`), 'node', '--trust')).agents(64 / count, `h${side}-`),
        )
      }
      const landed = []
      const { ours } = await inRounds(rounds, { ours: () => landing(sides.flat(), SMALL, seconds, landed) })
      verifyLands(rig, remote, landed)
      report(`${count} host(s) on one remote`, { lands: spread(ours, '/s') })
    })
  }
}
