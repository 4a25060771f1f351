import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { percentile, report, rounded } from './figures.mjs'
import { inSeries } from './git-baselines.mjs'
import { Rig, sourceFile, usageOf, verifyLands } from './rig.mjs'
import { randomFrom, taskWords } from './tasks.mjs'

const MEAN_PAUSE_MS = 2000
const HOT_SHARE = 0.02
const HOT_FILES = Array.from({ length: 8 }, (_, n) => `shared/hot${n}.txt`)
const HOT_LINES = 200
// Agents join over one cycle's time, so that they are spread evenly over its steps.
const JOINING_MS = 6 * MEAN_PAUSE_MS
const WARM_UP_MS = 30_000

class Swarm {
  calls = 0
  refused = 0
  landMs = []
  landed = []
  outcomes = {}
  #from
  #until

  constructor(seconds) {
    this.#from = performance.now() + WARM_UP_MS
    this.#until = this.#from + seconds * 1000
  }

  /** A task start, four reads and a land of two files, with a pause before each call. A stop is forced. */
  async work(client, index) {
    const random = randomFrom(index)
    const call = (tool, args) => this.#call(client, random, tool, args)
    await pause(random() * JOINING_MS)
    for (let cycle = 0; performance.now() < this.#until; cycle++) {
      const own = [sourceFile(index * 2), sourceFile(index * 2 + 1)]
      const paths = own.map((file) =>
        random() < HOT_SHARE ? HOT_FILES[Math.floor(random() * HOT_FILES.length)] : file,
      )
      const changes = [...new Set(paths)].map((file) => {
        const old = `line ${Math.floor(random() * HOT_LINES)}:`
        const content = `// ${file}, cycle ${cycle}\n`.repeat(20)
        return own.includes(file)
          ? { path: file, content }
          : { path: file, replace: [{ old, new: `${old} ${client.name}` }] }
      })
      await call('task_start', { task: taskWords(random), paths })
      await call('read_file', { path: paths[0] })
      await call('list_files', { path: path.posix.dirname(paths[0]) })
      await call('log', { path: paths[0], limit: 10 })
      await call('who', { path: paths[0] })
      let answer = await call('commit_and_land', { changes })
      if (answer?.status === 'stopped')
        answer = await call('commit_and_land', { changeset: answer.changeset, force: true })
      if (answer?.status !== 'conflict') continue
      await call('withdraw', { changeset: answer.changeset })
      await call('task_end')
    }
  }

  async #call(client, random, tool, args) {
    const wait = -Math.log(1 - random()) * MEAN_PAUSE_MS
    await pause(Math.max(0, Math.min(wait, this.#until - performance.now() + 1)))
    const began = performance.now()
    if (began >= this.#until) return undefined
    const answer = await client.call(tool, args)
    if (answer.status === 'landed') this.landed.push(answer.changeset)
    if (answer.isError && answer.status !== 'conflict' && answer.error.code !== 'busy')
      throw new Error(`${tool} failed: ${JSON.stringify(answer)}`)
    if (began < this.#from) return answer
    this.calls++
    this.refused += Number(answer.error?.code === 'busy')
    if (tool !== 'commit_and_land') return answer
    this.landMs.push(performance.now() - began)
    this.outcomes[answer.status] = (this.outcomes[answer.status] ?? 0) + 1
    return answer
  }
}

export async function swarm(options) {
  const seconds = options.seconds * 8
  for (const surface of options.surfaces) {
    for (const agents of options.agents ?? (surface === 'node' ? [500, 1000, 2000, 4000] : [500, 2000])) {
      await Rig.during(async (rig) => {
        const hot = Array.from({ length: HOT_LINES }, (_, line) => `line ${line}:\n\n`).join('')
        const dir = rig.repo('served', agents * 2, Object.fromEntries(HOT_FILES.map((file) => [file, hot])))
        const host = await rig.host(dir, surface)
        const clients = await host.agents(agents)
        const load = new Swarm(seconds)
        const warm = pause(WARM_UP_MS).then(() => usageOf(host.pid))
        await Promise.all(clients.map((client, index) => load.work(client, index)))
        const [before, after] = [await warm, usageOf(host.pid)]
        verifyLands(rig, dir, load.landed)
        const pace = await inSeries(rig, rig.repo('plain', 208), 208, 1, 2)
        const offered = (agents * 1000) / MEAN_PAUSE_MS
        const served = (load.calls - load.refused) / seconds
        report(`A swarm of ${agents} agents for ${seconds} s, ${surface}`, {
          served: `${rounded(served)} of ${offered} calls/s, ${rounded((100 * served) / offered)}%`,
          land: `p50 ${rounded(percentile(load.landMs, 0.5))} ms, p99 ${rounded(percentile(load.landMs, 0.99))} ms`,
          outcomes: JSON.stringify(load.outcomes),
          host: `${rounded(after.peakMb)} MB at most, ${rounded((after.cpuMs - before.cpuMs) / load.calls)} ms a call`,
          git: `${rounded((after.childrenMs - before.childrenMs) / load.calls)} ms a call`,
          "the machine's pace": `${rounded(pace)}/s of add and commit`,
        })
      })
    }
  }
}
