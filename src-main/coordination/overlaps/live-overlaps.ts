import { folderOf, foldersAbove, isWithin } from '@shared/paths'
import { type Session, titleOf } from '../sessions/session'
import { CROWD, crowdAt, crowdWithin, EVERY_FILE, type Overlap, type Reason } from './overlap'
import type { Mark, PathNode } from './path-index'
import type { WorkIndex } from './work-index'

export interface Question {
  /** The session that asks. Its own marks are left out. */
  me?: Session
  paths: readonly string[]
  /** The folders among `paths`. */
  folders: ReadonlySet<string>
  duplicates: readonly Duplicate[]
  near: boolean
  /** Overlaps here are told, and stop nothing. */
  isQuiet(path: string): boolean
}

export interface Duplicate {
  session: Session
  by: 'task_key' | 'similar'
}

export function duplicatesOf(index: WorkIndex, me: Session): Duplicate[] {
  const sessionsOf = (ids: Iterable<string>): Session[] => Array.from(ids, (id) => index.session(id))
  const keyed = me.taskKey === undefined ? [] : sessionsOf(index.byTaskKey.get(me.taskKey))
  const similar = sessionsOf(index.similar.get(me.id)).filter((other) => !me.taskKey || other.taskKey !== me.taskKey)
  return [
    ...keyed.filter((other) => other.agent !== me.agent).map((session) => ({ session, by: 'task_key' as const })),
    ...similar.map((session) => ({ session, by: 'similar' as const })),
  ]
}

export function aboutSession({ id, agent, task, taskKey }: Session): Overlap['about'] {
  const untrusted = { ...(task && { title: titleOf(task) }), ...(taskKey !== undefined && { task_key: taskKey }) }
  return { agent, session: id, untrusted }
}

/** What other live sessions have in common with some paths: one overlap for each session or crowd. */
export function liveOverlaps(index: WorkIndex, question: Question): Overlap[] {
  const search = new Search(index, question)
  for (const { session, by } of question.duplicates) {
    const overlap = search.with(session.id)
    overlap.about.by = by
    overlap.reasons.push({ level: 'possible_duplicate', stops: EVERY_FILE })
  }
  for (const path of question.paths) {
    for (const folder of foldersAbove(path)) search.above(path, folder, index.paths.node(folder))
    search.within(path, index.paths.node(path))
  }
  if (question.near) {
    const pathByFolder = new Map(question.paths.map((path) => [folderOf(path), path]))
    for (const [folder, path] of pathByFolder) search.beside(path, folder, index.paths.node(folder))
  }
  return [...search.found.values()]
}

class Search {
  readonly found = new Map<string, Overlap>()

  constructor(
    private readonly index: WorkIndex,
    private readonly question: Question,
  ) {}

  with(id: string): Overlap {
    return this.#overlap(id, () => aboutSession(this.index.session(id)))
  }

  above(path: string, folder: string, node: PathNode<string> | undefined): void {
    if (!node) return
    const count = this.#others(node.marks)
    if (count <= CROWD) return this.#meet(path, node.marks.values())
    const { me } = this.question
    const claimed = node.claimsHere > Number(me?.claims.includes(folder) ?? false)
    const reason: Reason = { level: claimed ? 'claimed' : 'same_file', path, otherPath: folder }
    if (claimed && !this.question.isQuiet(path))
      Object.assign(reason, { stops: `${path}/`, since: node.newestClaimHere })
    this.#crowd(crowdAt(folder), count, reason)
  }

  within(path: string, node: PathNode<string> | undefined): void {
    if (!node) return
    const count = this.#others(node.within)
    if (count <= CROWD) return this.#meet(path, node.marksWithin())
    const myClaims = this.question.me?.claims.filter((claim) => isWithin(claim, path)).length ?? 0
    const reason: Reason = { level: node.claimsWithin > myClaims ? 'claimed' : 'same_file', path, otherPath: path }
    const onlyScopes = this.question.folders.has(path) && node.children.size === 0 && reason.level !== 'claimed'
    if (!onlyScopes && !this.question.isQuiet(path))
      Object.assign(reason, { stops: `${path}/`, since: node.newestWithin })
    this.#crowd(crowdWithin(path), count, reason)
  }

  beside(path: string, folder: string, node: PathNode<string> | undefined): void {
    const neighbours = new Map<string, string>()
    for (const child of node?.children ?? []) {
      for (const mark of child.marks.values()) {
        if (mark.holder === this.question.me?.id || this.found.has(mark.holder) || mark.path === path) continue
        if (!mark.folder) neighbours.set(mark.holder, mark.path)
      }
    }
    if (neighbours.size > CROWD)
      return this.#crowd(`crowd near ${folder}`, neighbours.size, { level: 'near', path, otherPath: folder })
    for (const [session, otherPath] of neighbours) this.with(session).reasons.push({ level: 'near', path, otherPath })
  }

  #meet(path: string, marks: Iterable<Mark<string>>): void {
    for (const mark of marks) {
      if (mark.holder === this.question.me?.id) continue
      const theirsIsInside = isWithin(mark.path, path)
      const narrower = theirsIsInside ? mark.path : path
      const stops = mark.claimed ? `${narrower}/` : theirsIsInside && !mark.folder ? mark.path : undefined
      this.with(mark.holder).reasons.push({
        level: mark.claimed ? 'claimed' : 'same_file',
        path,
        otherPath: mark.path,
        stops: this.question.isQuiet(narrower) ? undefined : stops,
        since: mark.since,
      })
    }
  }

  #others(holders: ReadonlyMap<string, unknown>): number {
    const { me } = this.question
    return holders.size - Number(me !== undefined && holders.has(me.id))
  }

  #crowd(subject: string, count: number, reason: Reason): void {
    this.#overlap(subject, () => ({ count, untrusted: {} })).reasons.push(reason)
  }

  #overlap(subject: string, about: () => Overlap['about']): Overlap {
    let overlap = this.found.get(subject)
    if (!overlap) this.found.set(subject, (overlap = { subject, about: about(), reasons: [] }))
    return overlap
  }
}
