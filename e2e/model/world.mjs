import { once } from 'node:events'
import { Operator } from '../bench/operator.mjs'
import { seeded } from '../soak/seeded.mjs'
import { Agent } from './agent.mjs'
import { Checkout } from './checkout.mjs'
import { firstText, isEdited, linesOf, placeIn, PLACES, SHARED_FILES } from './lines.mjs'
import { Model } from './model.mjs'
import { Trace } from './trace.mjs'

const WITH_WORKTREE = ['ada', 'bo']
const AGENTS = [...WITH_WORKTREE, 'cy', 'dee']
const SETTINGS = 'review: { refs: [main], auto: [docs_only] }\n'

/** One seed's repository and host, the agents at work there, and the model of it all. */
export class World {
  model = new Model()
  trace = new Trace()
  agents = []
  paused = false
  kills = 0
  /** The first breach of each rule, in words. */
  reports = new Map()
  #cli
  #names
  #seed
  #random
  #host
  #linesMade = 0

  constructor(rig, { cli, seed, agents }) {
    this.#names = AGENTS.slice(0, agents)
    this.rig = rig
    this.#cli = cli
    this.#seed = seed
    this.#random = seeded(seed)
    const files = Object.fromEntries(SHARED_FILES.map((file) => [file, firstText(file)]))
    this.checkout = new Checkout(rig, rig.repo('shop', 0, { ...files, 'swarmdeck.yaml': SETTINGS }))
    /** The newest commit that the model knows. */
    this.head = this.root = this.checkout.git('rev-parse', 'main')
    rig.atEnd(() => this.kill())
  }

  async start() {
    const serve = [this.#cli, 'serve', '--port', '0', '--trust', '--json', '--workspace', this.checkout.dir]
    this.#host = this.rig.start(process.execPath, serve)
    const address = JSON.parse((await once(this.#host.stdout, 'data'))[0])
    if (address.error) throw new Error(`The host did not start: ${address.error.message}`)
    this.operator = await new Operator().connect(address.ui_url)
    if (this.agents.length === 0) {
      const credentials = await this.operator.request('agents.add', { names: this.#names })
      this.agents = credentials.map((credential) => new Agent(credential, WITH_WORKTREE.includes(credential.name)))
    }
    for (const agent of this.agents) await agent.connect(address.mcp_url)
  }

  async kill() {
    for (const client of [this.operator, ...this.agents]) client?.close()
    if (this.#host?.kill('SIGKILL')) await once(this.#host, 'exit')
  }

  report(error) {
    if (this.reports.has(error.rule)) return
    const complaint = `Seed ${this.#seed}, step ${this.trace.length}. ${error.rule ? error.message : error.stack}`
    this.reports.set(error.rule, [complaint, ...this.trace.about(error.message)].join('\n'))
  }

  chance(probability) {
    return this.#random() < probability
  }

  pick(items) {
    return items[Math.floor(this.#random() * items.length)]
  }

  /** The shared files, and the files of one line that are on the branch. */
  files() {
    return [...new Set([...SHARED_FILES, ...this.model.branch.values()])]
  }

  /** With no `file`, the line gets a new file of its own. */
  addition(author, file) {
    const words = `#${++this.#linesMade} ${author}`
    if (!file) return this.model.edit(`note-${this.#linesMade}.md`, `note ${words}`, true)
    return this.model.edit(file, `${placeIn(file, this.pick(PLACES))} ${words}`, true)
  }

  /** Someone's next edit to one of `files`: a new line, a new file, or the removal of a line that has landed. */
  nextEdit(author, files, read) {
    const file = this.pick(files)
    const landed = linesOf(read(file)).filter((line) => isEdited(line) && this.model.branch.has(line))
    const isShared = SHARED_FILES.includes(file)
    if (landed.length > 0 && (!isShared || this.chance(landed.length / (landed.length + 3))))
      return this.model.edit(file, this.pick(landed), false)
    return this.addition(author, isShared && this.chance(0.9) ? file : undefined)
  }
}
