import { foldersAbove } from '@shared/paths'
import { changedFiles, namedPaths, type Session } from '../sessions/session'
import { type MarkForm, PathIndex } from './path-index'
import { SetMap } from './set-map'
import { muchTheSame, type Wording, WordingIndex, wordingWhenAsked } from './wording'

// Well into a crowd, where one more makes no difference to what an agent is told.
const MAX_SIMILAR = 200
const MAX_COMPARISONS = 2000

/** What an agent says that it will do. */
type Plan = Pick<Session, 'agent' | 'task' | 'paths' | 'claims'>

function sharePaths(a: Plan, b: Plan): boolean {
  const holds = (outer: Plan, inner: Plan): boolean => {
    const paths = new Set(namedPaths(outer))
    return namedPaths(inner).some((path) => [path, ...foldersAbove(path)].some((above) => paths.has(above)))
  }
  return holds(a, b) || holds(b, a)
}

const PLAN_FIELDS = ['task', 'paths', 'claims'] as const
const MARK_FIELDS = ['paths', 'claims', 'folders', 'edited', 'pending'] as const

/** The ids of the live sessions by path, by task key and by wording. */
export class WorkIndex {
  readonly paths = new PathIndex<string>()
  readonly byTaskKey = new SetMap<string, string>()
  readonly similar = new SetMap<string, string>()
  readonly #sessions = new Map<string, Session>()
  /** A wording is worked out when it is first compared, and most plans that name paths never are. */
  readonly #wordings = new Map<string, () => Wording>()
  readonly #everyPlan = new WordingIndex<string>()
  readonly #pathlessPlans = new WordingIndex<string>()
  #clock = 0

  /** For an id that came from this index. */
  session(id: string): Session {
    const session = this.#sessions.get(id)
    if (!session) throw new Error(`The session ${id} is not in the index.`)
    return session
  }

  /** Adds a session, or follows its changes. An unattended session counts for nobody. */
  place(session: Session): void {
    if (session.unattended) return this.remove(session)
    const before = this.#sessions.get(session.id)
    this.#sessions.set(session.id, session)
    const differs = (field: keyof Session): boolean => session[field] !== before?.[field]
    if (MARK_FIELDS.some(differs)) this.#placeMarks(session, before ? Date.now() : session.changedAt)
    if (PLAN_FIELDS.some(differs)) this.#placePlan(session)
  }

  /** `at` is in milliseconds. */
  #placeMarks(session: Session, at: number): void {
    const forms = new Map<string, MarkForm>()
    const [folders, claims] = [new Set(session.folders), new Set(session.claims)]
    for (const path of namedPaths(session))
      forms.set(path, { claimed: claims.has(path), changed: false, folder: folders.has(path) })
    for (const path of changedFiles(session))
      forms.set(path, { claimed: claims.has(path), changed: true, folder: false })
    this.#clock = Math.max(this.#clock + 1, at * 1000)
    this.paths.set(session.id, forms, this.#clock)
  }

  #placePlan(session: Session): void {
    this.#removePlan(session)
    if (session.taskKey !== undefined) this.byTaskKey.add(session.taskKey, session.id)
    if (session.origin === 'commit' || session.byCommit || session.task === '') return
    const wording = wordingWhenAsked(session.task)
    for (const other of this.similarTo(session, wording)) {
      this.similar.add(session.id, other.id)
      this.similar.add(other.id, session.id)
    }
    this.#wordings.set(session.id, wording)
    this.#everyPlan.add(session.id, wording)
    if (namedPaths(session).length === 0) this.#pathlessPlans.add(session.id, wording)
  }

  remove(session: Session): void {
    this.#removePlan(session)
    this.paths.set(session.id, new Map(), this.#clock)
    this.#sessions.delete(session.id)
  }

  /** Other agents' sessions that describe much the same task, unless both name paths and share none. */
  similarTo(plan: Plan, wording = wordingWhenAsked(plan.task)): Session[] {
    const compared = new Set<string>()
    const found: Session[] = []
    const named = namedPaths(plan).length > 0
    for (const id of this.#candidates(plan, wording)) {
      if (found.length >= MAX_SIMILAR || compared.size >= MAX_COMPARISONS) break
      const [other, theirs] = [this.session(id), this.#wordings.get(id)]
      if (!theirs || other.agent === plan.agent || compared.has(id)) continue
      compared.add(id)
      if (!muchTheSame(wording(), theirs())) continue
      if (!named || namedPaths(other).length === 0 || sharePaths(plan, other)) found.push(other)
    }
    return found
  }

  *#candidates(plan: Plan, wording: () => Wording): Generator<string> {
    const named = namedPaths(plan)
    yield* (named.length > 0 ? this.#pathlessPlans : this.#everyPlan).candidates(wording)
    for (const path of named) yield* this.paths.holdersAround(path)
  }

  #removePlan(session: Session): void {
    if (session.taskKey !== undefined) this.byTaskKey.delete(session.taskKey, session.id)
    for (const other of this.similar.get(session.id)) {
      this.similar.delete(other, session.id)
      this.similar.delete(session.id, other)
    }
    this.#everyPlan.delete(session.id)
    this.#pathlessPlans.delete(session.id)
    this.#wordings.delete(session.id)
  }
}
