import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { Client } from './client.mjs'
import { inRounds, report, spread, timed } from './figures.mjs'
import { largeFile, largeRepo, largeText, linkedWorktrees } from './large-repo.mjs'
import { CLI, quiet, Rig, run } from './rig.mjs'

const CASES = 3
const ASK_MS = 50
const GIVE_UP_MS = 120_000

/** A host that can be ended and started again at the same address. */
class RestartingHost {
  #port = '0'

  constructor(rig, dir) {
    Object.assign(this, { rig, dir })
  }

  /** Resolves the moment that the host says that it serves. */
  async start() {
    this.child = this.rig.start(process.execPath, [CLI, 'serve', '--port', this.#port, '--workspace', this.dir])
    await once(this.child.stdout, 'data')
  }

  async addAgents(count) {
    const { cli } = await this.rig.attach(this.dir)
    this.url = (await cli('link')).mcp_url
    this.#port = new URL(this.url).port
    return cli('agent', 'add', ...Array.from({ length: count }, (_, n) => `a${n}`))
  }

  async restart() {
    this.child.kill()
    await once(this.child, 'exit')
    await this.start()
  }

  async as(credential, work) {
    const client = await new Client(this.url, credential).connect()
    return work(client).finally(() => client.close())
  }
}

/** Calls a tool that reads no file, until the notice of a conflict with `other` rides on its answer. */
async function hearOfConflict(client, other, file) {
  const isIt = ({ level, agent, untrusted }) =>
    level === 'conflict' && agent === other && [untrusted.path, ...(untrusted.also ?? [])].includes(file)
  for (const began = Date.now(); Date.now() - began < GIVE_UP_MS; await pause(ASK_MS))
    if ((await client.call('who', { path: file })).notices?.some(isIt)) return
  throw new Error(`${client.name} was not told of the conflict in ${file}.`)
}

async function measure(rig, dir, trees, numbers, rounds) {
  const host = new RestartingHost(rig, dir)
  await host.start()
  const agents = (await host.addAgents(trees.length)).map((credential, n) => ({ ...credential, tree: trees[n] }))
  const edit = ({ tree, name }, n) => fs.writeFileSync(path.join(tree, largeFile(n)), largeText(n, name))
  const unused = [...numbers]
  for (const [n, agent] of agents.entries()) {
    edit(agent, unused.pop())
    await host.as(agent, (client) => client.call('task_start', { task: `Job${n}`, cwd: agent.tree }))
  }
  // The agents that have been silent for longest, which a host that starts comes to last.
  const nextCase = () => {
    const [reader, writer] = agents.splice(0, 2)
    agents.push(reader, writer)
    return { reader, writer, n: unused.pop() }
  }
  const untilHeard = async ({ reader, writer, n }) => {
    edit(writer, n)
    return (await timed(() => host.as(reader, (client) => hearOfConflict(client, writer.name, largeFile(n)))))[0]
  }
  const withOlderEdit = async (between) => {
    const one = nextCase()
    edit(one.reader, one.n)
    await host.as(one.reader, (client) => client.call('overlaps'))
    await between()
    return untilHeard(one)
  }
  const status = async () => (await timed(() => run('git', ['status'], { cwd: dir, env: rig.env })))[0]
  await quiet(host.child.pid)
  const running = await inRounds(rounds, { status, heard: () => withOlderEdit(() => quiet(host.child.pid)) })
  const started = await inRounds(rounds, {
    one: () => withOlderEdit(() => host.restart()),
    both: async () => {
      const one = nextCase()
      await host.restart()
      edit(one.reader, one.n)
      return untilHeard(one)
    },
  })
  return {
    'one git status': spread(running.status, ' ms'),
    'with the host at rest': spread(running.heard, ' ms'),
    'just after a start': spread(started.one, ' ms'),
    'with both edits made just after a start': spread(started.both, ' ms'),
  }
}

/** From an edit in one worktree to the notice of its conflict in an answer to the agent of another. */
export async function conflicts({ rounds, files = [100_000], agents = [20] }) {
  for (const count of files) {
    for (const worktrees of agents) {
      await Rig.during(async (rig) => {
        const dir = await largeRepo(rig, count, 1)
        const edited = worktrees + CASES * rounds
        const numbers = Array.from({ length: edited }, (_, n) => Math.floor((count * n) / edited))
        const trees = await linkedWorktrees(rig, dir, worktrees, numbers.map(largeFile))
        const label = `From an edit to its conflict reaching the other agent, ${worktrees} worktrees of ${count} files`
        report(label, await measure(rig, dir, trees, numbers, rounds))
      })
    }
  }
}
