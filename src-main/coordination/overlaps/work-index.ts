import { foldersAbove } from '@shared/paths'
import { changedFiles, namedPaths, type Session } from '../sessions/session'
import { IntentIndex, muchTheSame, type Trigrams, trigramsOf } from './intents'
import { type MarkForm, PathIndex } from './path-index'
import { SetMap } from './set-map'

// Well into a crowd, where one more makes no difference to what an agent is told.
const MAX_SIMILAR = 200
const MAX_COMPARISONS = 2000

export type Intent = Pick<Session, 'agent' | 'task' | 'paths' | 'claims'>

function sharePaths(a: Intent, b: Intent): boolean {
  const holds = (outer: Intent, inner: Intent): boolean => {
    const paths = new Set(namedPaths(outer))
    return namedPaths(inner).some((path) => [path, ...foldersAbove(path)].some((above) => paths.has(above)))
  }
  return holds(a, b) || holds(b, a)
}

/** The live sessions by path, by task key and by wording. */
export class WorkIndex {
  readonly paths = new PathIndex<Session>()
  readonly byTaskKey = new SetMap<string, Session>()
  readonly similar = new SetMap<Session, Session>()
  readonly #trigrams = new Map<Session, Trigrams>()
  readonly #everyIntent = new IntentIndex<Session>()
  readonly #pathlessIntents = new IntentIndex<Session>()
  #clock = 0

  /** `at` is in milliseconds. */
  placeMarks(session: Session, at: number): void {
    const forms = new Map<string, MarkForm>()
    const [folders, claims] = [new Set(session.folders), new Set(session.claims)]
    for (const path of namedPaths(session))
      forms.set(path, { claimed: claims.has(path), changed: false, folder: folders.has(path) })
    for (const path of changedFiles(session))
      forms.set(path, { claimed: claims.has(path), changed: true, folder: false })
    this.#clock = Math.max(this.#clock + 1, at * 1000)
    this.paths.set(session, forms, this.#clock)
  }

  /** Call again whenever its task or its named paths change. */
  placeIntent(session: Session): void {
    this.#removeIntent(session)
    if (session.taskKey !== undefined) this.byTaskKey.add(session.taskKey, session)
    if (session.origin === 'commit' || session.byCommit || session.task === '') return
    const trigrams = trigramsOf(session.task)
    for (const other of this.similarTo(session, trigrams)) {
      this.similar.add(session, other)
      this.similar.add(other, session)
    }
    this.#trigrams.set(session, trigrams)
    this.#everyIntent.add(session, trigrams)
    if (namedPaths(session).length === 0) this.#pathlessIntents.add(session, trigrams)
  }

  remove(session: Session): void {
    this.#removeIntent(session)
    this.paths.set(session, new Map(), this.#clock)
  }

  /** Other agents' sessions that describe much the same task, unless both name paths and share none. */
  similarTo(intent: Intent, trigrams = trigramsOf(intent.task)): Session[] {
    const compared = new Set<Session>()
    const found: Session[] = []
    const named = namedPaths(intent).length > 0
    for (const other of this.#candidates(intent, trigrams)) {
      if (found.length >= MAX_SIMILAR || compared.size >= MAX_COMPARISONS) break
      const theirs = this.#trigrams.get(other)
      if (!theirs || other.agent === intent.agent || compared.has(other)) continue
      compared.add(other)
      if (!muchTheSame(trigrams, theirs)) continue
      if (!named || namedPaths(other).length === 0 || sharePaths(intent, other)) found.push(other)
    }
    return found
  }

  *#candidates(intent: Intent, trigrams: Trigrams): Generator<Session> {
    const named = namedPaths(intent)
    yield* (named.length > 0 ? this.#pathlessIntents : this.#everyIntent).candidates(trigrams)
    for (const path of named) yield* this.paths.holdersAround(path)
  }

  #removeIntent(session: Session): void {
    if (session.taskKey !== undefined) this.byTaskKey.delete(session.taskKey, session)
    for (const other of this.similar.get(session)) {
      this.similar.delete(other, session)
      this.similar.delete(session, other)
    }
    const trigrams = this.#trigrams.get(session)
    if (!trigrams) return
    this.#everyIntent.delete(session, trigrams)
    this.#pathlessIntents.delete(session, trigrams)
    this.#trigrams.delete(session)
  }
}
