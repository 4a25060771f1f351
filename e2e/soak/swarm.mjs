import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { Client } from '../bench/client.mjs'

export const SENDERS = ['s0', 's1', 's2', 's3']
export const WORKERS = ['w0', 'w1']
export const BATCHER = 'batcher'
const RETRY_MS = 150
// It leaves a commit, an edit, a new file and a process, and fails in the second project.
const BATCH_SCRIPT = `echo "$0 commit" > made && git add made && git commit -qm made && echo "$0 edit" >> base.txt &&
  echo "$0 new" > new && echo "$PWD $0" >> "$1"; sleep 600 >/dev/null 2>&1 & [ "\${PWD##*/}" = left ]`

/** Scripted agents and a person, who go on through every crash and note what they have been promised. */
export class Swarm {
  /** Each acknowledged land: `{changeset, commits}`. */
  lands = []
  /** What each file must hold in the end, on the branch and in the checkout alone, by workspace path. */
  committed = new Map()
  uncommitted = new Map()
  /** Edits that a session left unlanded when it ended. */
  drafts = []
  handCommits = []
  rollbacks = 0
  ending = false
  #scene

  /** `scene` has `rig, workspace, url, tokens, cli, random, batchLog`. */
  constructor(scene) {
    this.#scene = scene
  }

  /** Resolves once `ending` is set and each has finished the job in hand. */
  async run() {
    const repeat = async (job) => {
      for (let turn = 1; !this.ending; turn++) {
        await job(turn)
        await pause(this.#scene.random() * 400)
      }
    }
    await Promise.all([
      ...SENDERS.map((name, index) => repeat((turn) => this.#send(name, turn, index % 2 ? ['api', 'web'] : ['web']))),
      ...WORKERS.map((name, index) => repeat((turn) => this.#work(name, turn, index % 2 ? 'api' : 'web'))),
      repeat((turn) => this.#byHand(turn, turn % 2 ? 'api' : 'web')),
      repeat((turn) => this.#batch(turn)),
    ])
  }

  /** Nothing if the host died or stopped under the call. */
  async #try(agent, tool, args) {
    const client = new Client(this.#scene.url, { name: agent, token: this.#scene.tokens.get(agent) })
    try {
      const answer = await (await client.connect()).call(tool, args)
      return answer.error?.code === 'cancelled' ? undefined : answer
    } catch {
      await pause(RETRY_MS)
      return undefined
    } finally {
      client.close()
    }
  }

  async #call(agent, tool, args, allowed = []) {
    let answer
    while (!(answer = await this.#try(agent, tool, args)));
    assert.ok(!answer.isError || allowed.includes(answer.error?.code), `${agent} ${tool}: ${JSON.stringify(answer)}`)
    return answer
  }

  /** The same call until it has landed, as a client that has lost its answer would send it. */
  async #land(agent, args, files) {
    for (;;) {
      const answer = await this.#call(agent, 'commit_and_land', { ...args, force: true }, ['worktree_busy'])
      if (answer.status === 'landed') {
        this.lands.push(answer)
        for (const [file, content] of files) this.committed.set(file, content)
        return
      }
      await pause(RETRY_MS)
    }
  }

  /** A new file in each project, and its own row of a file that all senders change. */
  #send(name, turn, projects) {
    const files = projects.map((project) => [`${project}/${name}/${turn}.txt`, `${name} ${turn}\n`])
    const row = { path: 'web/rows.txt', replace: [{ old: `${name} at ${turn - 1}.`, new: `${name} at ${turn}.` }] }
    const changes = [...files.map(([file, content]) => ({ path: file, content })), row]
    return this.#land(name, { message: `${name} ${turn}`, request_id: `${turn}`, changes }, files)
  }

  /** Lands from a worktree, and ends every third session with an edit left in it. */
  async #work(name, turn, project) {
    const key = `${name}-${Math.ceil(turn / 3)}`
    const start = { task: key, task_key: key, worktree: true, projects: [project] }
    const { session, worktree } = await this.#call(name, 'task_start', start)
    const dir = fs.existsSync(path.join(worktree, '.git')) ? worktree : path.join(worktree, project)
    const files = [`${name}.txt`, `${name}-${turn}.txt`].map((file) => [file, `${name} ${turn}\n`])
    for (const [file, content] of files) fs.writeFileSync(path.join(dir, file), content)
    if (this.#scene.random() < 0.3) await this.#call(name, 'task_sync', { session }, ['worktree_busy'])
    const landing = { session, message: `${name} ${turn}`, request_id: `${turn}` }
    await this.#land(
      name,
      landing,
      files.map(([file, content]) => [`${project}/${file}`, content]),
    )
    if (turn % 3 > 0) return
    fs.writeFileSync(path.join(dir, 'draft.txt'), `draft of ${key}\n`)
    this.drafts.push({ project, content: `draft of ${key}\n` })
    await this.#call(name, 'task_end', { session }, ['session_ended'])
  }

  /** Commits one file, and leaves an edit and an untracked file lying about. Git refuses while a land has the branch. */
  async #byHand(turn, project) {
    const { rig, workspace } = this.#scene
    const dir = path.join(workspace, project)
    for (const file of ['hand.txt', 'base.txt', 'untracked.txt']) {
      fs.writeFileSync(path.join(dir, file), `by hand ${turn}\n`)
      ;(file === 'hand.txt' ? this.committed : this.uncommitted).set(`${project}/${file}`, `by hand ${turn}\n`)
    }
    for (let isDone = false; !isDone; await pause(1000)) {
      try {
        rig.git(dir, ['commit', '--quiet', '--message', `By hand ${turn}`, 'hand.txt'])
        isDone = true
      } catch (error) {
        assert.match(error.message, /lock/)
      }
    }
    this.handCommits.push({ project, subject: `By hand ${turn}` })
  }

  /** An atomic batch that fails. If a crash cuts it short, the operator rolls it back. */
  async #batch(turn) {
    const { cli, batchLog } = this.#scene
    const command = ['sh', '-c', BATCH_SCRIPT, `batch-${turn}`, batchLog]
    let answer = await this.#try(BATCHER, 'meta_batch_execute', { command, tag: 'batch', atomic: true })
    if (answer) assert.equal(answer.rollback?.status, 'success', JSON.stringify(answer))
    while (!answer) {
      await this.#call(BATCHER, 'who', {})
      const cutShort = await cli('batch', 'list').catch(() => undefined)
      if (cutShort?.length === 0) return
      answer = cutShort && (await cli('batch', 'rollback', cutShort[0].call).catch(() => undefined))
    }
    this.rollbacks++
  }
}
