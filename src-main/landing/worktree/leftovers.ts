import { BY_HOST } from '@shared/events'
import { joinPath } from '@shared/paths'
import { changesBetween } from '../../base/git/diff-tree'
import { entryAfter, sameEntry } from '../../base/git/entries'
import { forkPoint } from '../../base/git/log'
import { baseIn, type Session } from '../../coordination/sessions/session'
import { leftOverIn, leftOverKey } from '../../projects/worktrees/left-over'
import type { Retirement } from '../../projects/worktrees/retirement'
import type { Tree, Worktree } from '../../projects/worktrees/worktree'
import type { Needs } from '../parts'

const MAX_PATHS = 1000
const CUES = new Set(['session.ended', 'session.expired', 'worktree.saved', 'changeset.landed'])

type LeftoverParts = Needs<'events' | 'log' | 'coordination' | 'worktrees' | 'changesets'> & { retirement: Retirement }

/** Works out which of an ended session's saved edits have not landed. Its changeset may land after it has ended. */
export class Leftovers {
  readonly #parts: LeftoverParts
  readonly #weighing = new Map<string, Promise<void>>()
  #isOpen = false
  #isDue = false

  constructor(parts: LeftoverParts) {
    this.#parts = parts
    parts.events.appended.listen(({ kind }) => {
      if (!CUES.has(kind) || this.#isDue) return
      this.#isDue = true
      setImmediate(() => {
        this.#isDue = false
        for (const { session } of parts.worktrees.records.all()) void this.known(session)
      })
    })
  }

  /** Resolves when all that the last host left is known. */
  async open(): Promise<void> {
    this.#isOpen = true
    for (const { session } of this.#parts.worktrees.records.all()) await this.known(session)
  }

  async close(): Promise<void> {
    this.#isOpen = false
    await Promise.all(this.#weighing.values())
  }

  /** Resolves when the record of an ended session's worktree says what is left over. Never rejects. */
  known(id: string): Promise<void> {
    let weighing = this.#weighing.get(id)
    if (weighing || !this.#unknown(id)) return weighing ?? Promise.resolve()
    weighing = this.#weigh(id)
      .catch((error: unknown) => this.#parts.log.error(`What the session ${id} left is not known.`, error))
      .finally(() => this.#weighing.delete(id))
    this.#weighing.set(id, weighing)
    return weighing
  }

  #unknown(id: string): Worktree | undefined {
    const worktree = this.#parts.worktrees.records.get(id)
    const isDue = this.#isOpen && worktree && !leftOverIn(worktree) && !this.#parts.coordination.sessions.findLive(id)
    return isDue ? worktree : undefined
  }

  async #weigh(id: string): Promise<void> {
    const { coordination, retirement, worktrees, log } = this.#parts
    const session = coordination.sessions.find(id)
    const isSaved = await retirement.hasSaved(id)
    for (let worktree = this.#unknown(id); worktree; worktree = this.#unknown(id)) {
      // Work that cannot be read counts as left over.
      let paths = session?.edited[0] === undefined ? ['.'] : session.edited
      try {
        if (isSaved) paths = await this.#unlandedIn(worktree, session)
      } catch (error) {
        log.error(`The saved edits of ${id} could not be read.`, error)
      }
      const leftOver = { key: leftOverKey(worktree), paths: paths.slice(0, MAX_PATHS) }
      worktrees.records.update(worktree, () => ({ leftOver }), { verb: 'measured', cause: BY_HOST })
    }
  }

  async #unlandedIn(worktree: Worktree, session: Session | undefined): Promise<string[]> {
    const found = await Promise.all(worktree.trees.map((tree) => this.#unlandedOf(tree, worktree, session)))
    return found.flat()
  }

  async #unlandedOf({ project: name, saved }: Tree, { unsynced }: Worktree, session?: Session): Promise<string[]> {
    if (saved === undefined) return []
    const { coordination, changesets } = this.#parts
    const project = coordination.targets.project(name)
    const { objects } = project.repository
    const base = session && baseIn(session, name)
    const head = await coordination.targets.startOf(project, base?.ref)
    const others: string[] = []
    for (const commit of [base?.commit, head]) if (commit && (await objects.info(commit))) others.push(commit)
    const parts = unsynced.flatMap((id) => changesets.find(id)?.parts ?? []).filter((part) => part.project === name)
    const taken = new Map(parts.flatMap((part) => part.taken?.changes ?? []).map((change) => [change.path, change]))

    const paths: string[] = []
    for (const change of await changesBetween(project.repository, await forkPoint(project.dir, saved, others), saved)) {
      const sent = taken.get(change.path)
      const landed = sent ? entryAfter(sent) : await objects.nonFolder(head, change.path)
      if (!sameEntry(landed, entryAfter(change))) paths.push(joinPath(project.path, change.path))
    }
    // A file that was put back as it had been, after it was sent, differs from nothing but the land.
    for (const sent of taken.values()) {
      const path = joinPath(project.path, sent.path)
      if (!paths.includes(path) && !sameEntry(await objects.nonFolder(saved, sent.path), entryAfter(sent)))
        paths.push(path)
    }
    return paths
  }
}
