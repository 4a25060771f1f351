import { Client } from '../bench/client.mjs'
import { Broken } from './model.mjs'

/** A scripted agent: its connection, what it has been told, and the work in its hands. */
export class Agent {
  /** Its live session, as the operator's list has it. */
  session
  /** The text of the task that it last started. */
  task
  /** The `Checkout` that it edits, if it is of the kind that asks for one. */
  worktree
  /** Without a worktree: its own copy of each file that it has read, by path. */
  copies = new Map()
  /** The edits that it has made to its worktree or its copies. */
  edits = []
  /** The ids of the changesets that answers have named, since the step began. */
  heardOf = new Set()
  #credential
  #client

  constructor(credential, usesWorktree) {
    this.#credential = credential
    this.name = credential.name
    this.usesWorktree = usesWorktree
  }

  async connect(url) {
    this.#client = await new Client(url, this.#credential).connect()
  }

  close() {
    this.#client?.close()
  }

  /** `refusals` are the error codes that the call may fairly get. */
  async call(tool, args = {}, refusals = []) {
    const answer = await this.#client.call(tool, args)
    for (const [id] of JSON.stringify(answer).matchAll(/cs_\w+/g)) this.heardOf.add(id)
    if (answer.error && !answer.status && !refusals.includes(answer.error.code))
      throw new Broken('A fair call is answered', `${tool} of ${this.name} got ${JSON.stringify(answer.error)}`)
    return answer
  }

  /** An answer carries only a few notices, so this asks until one names the changeset or none is left. */
  async hearsOf(id) {
    while (!this.heardOf.has(id) && (await this.call('who')).notices?.length > 0);
    return this.heardOf.has(id)
  }

  unlanded(files) {
    this.edits = this.edits.filter((edit) => !edit.landed)
    return this.edits.filter(({ file }) => !files || files.includes(file))
  }

  /** Throws away its copies of these files, with the edits in them. */
  forget(files) {
    for (const file of files) this.copies.delete(file)
    this.edits = this.edits.filter(({ file }) => !files.includes(file))
  }
}
