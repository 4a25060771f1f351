import fs from 'node:fs'
import path from 'node:path'
import { inRounds, ratio, report, spread, timed } from './figures.mjs'
import { largeFile, largeRepo, largeText, settle } from './large-repo.mjs'
import { quiet, Rig, run, verifyLands } from './rig.mjs'
import { spareReady } from './worktrees.mjs'

const COMMITS_PER_FILE = 0.3
// A land is short, so each round of the benchmark has several.
const LANDS_PER_ROUND = 2
// The host refreshes a new spare's index within this time.
const SPARE_SETTLES_MS = 2200

async function starts(rig, dir, host, agent, { rounds, count }) {
  let turn = 0
  const omitted = new Set()
  const start = async (worktree) => {
    await quiet(host.pid)
    const n = Math.floor((count * ++turn) / (2 * rounds + 1))
    const request = { task: `Rename \`value${n}\``, paths: [largeFile(n), largeFile(n + 1)], worktree }
    const [ms, started] = await timed(() => agent.call('task_start', request))
    if (started.isError || Boolean(started.worktree) !== worktree) throw new Error(JSON.stringify(started))
    for (const part of started.context.omitted) omitted.add(part)
    // The last worktree is used for the lands.
    if (turn < 2 * rounds) await agent.call('task_end')
    return { ms, worktree: started.worktree }
  }
  const found = await inRounds(rounds, {
    status: async () => {
      await spareReady(rig)
      await quiet(host.pid, SPARE_SETTLES_MS)
      return (await timed(() => run('git', ['status'], { cwd: dir, env: rig.env })))[0]
    },
    without: () => start(false),
    with: () => start(true),
  })
  const beside = (results) => {
    const times = results.map(({ ms }) => ms)
    return `${spread(times, ' ms')}, ${ratio(times, found.status)}`
  }
  const figures = {
    'git status': spread(found.status, ' ms'),
    'task_start with no worktree': beside(found.without),
    'task_start with a spare worktree': beside(found.with),
    'left out of some context pack': [...omitted].join(', ') || 'nothing',
  }
  return { figures, worktree: found.with.at(-1).worktree }
}

async function lands(rig, dir, host, [agent, other], { rounds, plain, worktree }) {
  const landed = []
  let turn = 0
  const edit = (tree) => fs.writeFileSync(path.join(tree, largeFile(++turn * 101)), largeText(turn * 101, 'edited'))
  const land = async (client, request) => {
    const answer = await client.call('commit_and_land', { message: 'Change', ...request })
    if (answer.status !== 'landed') throw new Error(JSON.stringify(answer))
    landed.push(answer.changeset)
  }
  const afterEdit = async (tree, work) => {
    await quiet(host.pid)
    edit(tree)
    return (await timed(work))[0]
  }
  const git = (...args) => run('git', args, { cwd: plain, env: rig.env })
  const times = await inRounds(rounds * LANDS_PER_ROUND, {
    git: () => afterEdit(plain, () => git('add', '-A').then(() => git('commit', '--quiet', '--message', 'Change'))),
    atHead: () => afterEdit(worktree, () => land(agent)),
    behind: async () => {
      await land(other, { changes: [{ path: `notes/${turn}.txt`, content: 'A note\n' }] })
      return afterEdit(worktree, () => land(agent))
    },
  })
  verifyLands(rig, dir, landed)
  if (rig.git(worktree, ['status', '--porcelain']) || rig.git(worktree, ['diff', '--name-only', 'main']))
    throw new Error('The worktree has not followed its lands.')
  return {
    'git add -A and git commit': spread(times.git, ' ms'),
    'a land of one file from a worktree': `${spread(times.atHead, ' ms')}, ${ratio(times.atHead, times.git)}`,
    "the same, after another agent's land": `${spread(times.behind, ' ms')}, ${ratio(times.behind, times.git)}`,
  }
}

/** `task_start` beside `git status`, and a land from a worktree beside `git add -A` and `git commit`. */
export async function large({ rounds, files = [20_000, 100_000] }) {
  for (const count of files) {
    await Rig.during(async (rig) => {
      const commits = Math.ceil(count * COMMITS_PER_FILE)
      const dir = await largeRepo(rig, count, commits, { 'swarmdeck.yaml': 'worktree: { spare: 1 }\n' })
      const plain = path.join(rig.root, 'plain')
      rig.git(dir, ['worktree', 'add', '--quiet', '--detach', plain])
      await settle(rig, dir, plain)
      const host = await rig.host(dir, 'node', '--trust')
      const agents = await host.agents(2)
      const { figures, worktree } = await starts(rig, dir, host, agents[0], { rounds, count })
      await spareReady(rig)
      await quiet(host.pid, SPARE_SETTLES_MS)
      const more = await lands(rig, dir, host, agents, { rounds, plain, worktree })
      report(`A repository of ${count} files and ${commits} commits`, { ...figures, ...more })
    })
  }
}
