import { setMaxListeners } from 'node:events'
import { type Freshness, freshnessSchema } from '@shared/api/sync'
import { BY_HOST } from '@shared/events'
import { codeOf, type ErrorInfo, Failure } from '@shared/failure'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { Store } from '../store/database'
import type { EventLog } from '../store/event-log'
import { dataRow } from '../store/json-column'
import { Mirror } from '../store/mirror'
import type { Project } from '../workspace/project'
import type { Settings } from '../workspace/settings'
import { AUTH_FAILED, fetchBranches, pushCommit, type Transfer } from './transfers'

export const ORIGIN = 'origin'
const FETCHES_AT_ONCE = 6
// Nobody has won a race if the branch stays where it is. A lock may have been left behind on the remote.
const MAX_LOSSES_AT_ONE_HEAD = 5

interface Fetching {
  running: Promise<void>
  /** The following fetch, shared by callers that need a fetch to begin after they asked. */
  next?: Promise<void>
}

/** What the host does with newly fetched commits. None may throw. */
export interface FetchHooks {
  /** Runs after each fetch that succeeded, before anyone waiting for the fetch goes on. */
  afterFetch(project: Project): Promise<void>
  /** Runs after `afterFetch`, unless only lands wait for the fetch. */
  follow(project: Project): Promise<void>
  /** Runs last, if somebody has asked for the fetch. */
  afterSync(project: Project): Promise<void>
}

/** The host's dealings with the remotes that projects land through, and how fresh each copy is. */
export class Remotes {
  readonly #states: Mirror<Freshness>
  readonly #fetching = new Map<string, Fetching>()
  readonly #following = new Map<Promise<void>, Promise<void>>()
  readonly #losses = new LRUCache<string, number>({ max: 1000 })
  readonly #pool = pLimit(FETCHES_AT_ONCE)
  readonly #stop = new AbortController()

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
    private readonly settings: Settings,
    private readonly hooks: FetchHooks,
  ) {
    this.#states = new Mirror(store)
    setMaxListeners(0, this.#stop.signal)
    for (const state of store.all(dataRow(freshnessSchema), 'SELECT data FROM sync_states'))
      this.#states.set(state.project, state)
  }

  /** Whether any project may have a remote. Without one, nothing here costs anything. */
  get inUse(): boolean {
    const { remote, projects } = this.settings.current()
    return remote !== undefined || Object.values(projects).some((own) => own.remote !== undefined)
  }

  remoteOf({ name }: Pick<Project, 'name'>): string | undefined {
    return this.settings.forProject(name).remote
  }

  /** Nothing for a project with no remote. */
  freshnessOf(project: Pick<Project, 'name'>): Freshness | undefined {
    const { remote, forge } = this.settings.forProject(project.name)
    if (remote === undefined) return undefined
    const stored = this.#states.get(project.name)
    const state = stored?.remote === remote ? stored : { project: project.name, remote }
    return state.forge === forge ? state : { ...state, forge, forge_error: undefined }
  }

  /** A project's freshness. Where no project has a remote, it is what came of the last `fetchOrigin`. */
  lastSyncOf(project: Project): Freshness | undefined {
    if (this.inUse) return this.freshnessOf(project)
    const state = this.#states.get(project.name)
    return state?.remote === ORIGIN ? state : undefined
  }

  isFresh(project: Project): boolean {
    const state = this.freshnessOf(project)
    const limitMs = this.settings.current().freshness_minutes * 60_000
    const age = Date.now() - (state?.synced_at ?? -Infinity)
    return !state || (!state.error && age >= 0 && age < limitMs)
  }

  /** For a read: joins the fetch that is under way, or begins one. */
  refresh(project: Project): Promise<void> {
    return this.#followed(project, this.#join(project))
  }

  /** Resolves once a fetch that began after this call has succeeded. After refused credentials it only throws. */
  fetch(project: Project): Promise<void> {
    return this.#followed(project, this.fetchForLand(project))
  }

  /** Like `fetch`, but leaves the checkout for later. Any delay before the push lets another machine push first. */
  fetchForLand(project: Project): Promise<void> {
    const known = this.#fetching.get(project.name)
    if (known) return (known.next ??= known.running.catch(() => {}).then(() => this.#join(project)))
    const running = this.#fetch(project).finally(() => this.#fetching.delete(project.name))
    this.#fetching.set(project.name, { running })
    return running
  }

  /** A fetch that somebody has asked for, so refused credentials get another try. */
  async sync(project: Project): Promise<void> {
    const error = this.freshnessOf(project)?.error
    if (error?.code === AUTH_FAILED) this.#note(project, { error: { ...error, code: 'sync_failed' } })
    await this.fetch(project)
    await this.hooks.afterSync(project)
  }

  /** For a project that lands locally: no branch or checkout follows. */
  async fetchOrigin(project: Project): Promise<void> {
    const began = Date.now()
    const state = { project: project.name, remote: ORIGIN, synced_at: this.lastSyncOf(project)?.synced_at }
    try {
      await this.#pool(() => fetchBranches({ project, remote: ORIGIN, signal: this.#stop.signal }))
    } catch (error) {
      if (error instanceof Failure) this.#save({ ...state, error: error.info() }, 'sync.failed')
      throw error
    }
    this.#save({ ...state, synced_at: began }, 'sync.changed')
  }

  /** Resolves to false if another push came first. */
  async push(project: Project, { ref, from, to }: { ref: string; from: string | null; to: string }): Promise<boolean> {
    try {
      const refusal = await pushCommit(this.#transfer(project), to, ref)
      if (!refusal) return true
      const head = `${project.name} ${ref} ${from}`
      const losses = ((this.#losses.get(head) ?? 0) + 1) % MAX_LOSSES_AT_ONE_HEAD
      this.#losses.set(head, losses)
      if (losses === 0) throw refusal
      return false
    } catch (error) {
      if (error instanceof Failure && error.code !== 'push_rejected') this.#note(project, { error: error.info() })
      throw error
    }
  }

  setDiverged(project: Project, diverged: ErrorInfo | undefined): void {
    if (this.freshnessOf(project)?.diverged?.message !== diverged?.message) this.#note(project, { diverged })
  }

  setBehind(project: Project, behind: ErrorInfo | undefined): void {
    if (this.freshnessOf(project)?.behind?.message !== behind?.message) this.#note(project, { behind })
  }

  /** A branch that could not follow its remote may have been mended by hand. This finds out, with no fetch. */
  async lookAgain(project: Project): Promise<void> {
    const { diverged, behind } = this.freshnessOf(project) ?? {}
    if (diverged ?? behind) await this.#followed(project, Promise.resolve())
  }

  setForgeError(project: Pick<Project, 'name'>, error: ErrorInfo | undefined): void {
    if (this.freshnessOf(project)?.forge_error?.message !== error?.message) this.#note(project, { forge_error: error })
  }

  /** Ends the transfers that are under way. A push is looked into at the next start. */
  async close(): Promise<void> {
    this.#stop.abort()
    const fetches = [...this.#fetching.values()].map(({ running, next }) => next ?? running)
    await Promise.allSettled([...fetches, ...this.#following.values()])
  }

  #join(project: Project): Promise<void> {
    return this.#fetching.get(project.name)?.running ?? this.fetchForLand(project)
  }

  #followed(project: Project, fetching: Promise<void>): Promise<void> {
    const following = this.#following.get(fetching) ?? fetching.then(() => this.hooks.follow(project))
    this.#following.set(fetching, following)
    return following.finally(() => this.#following.delete(fetching))
  }

  async #fetch(project: Project): Promise<void> {
    const began = Date.now()
    try {
      await this.#pool(() => fetchBranches(this.#transfer(project)))
    } catch (error) {
      const isKnown = codeOf(error) === AUTH_FAILED && this.freshnessOf(project)?.error?.code === AUTH_FAILED
      if (error instanceof Failure && !isKnown) this.#note(project, { error: error.info() })
      throw error
    }
    this.#note(project, { synced_at: began, error: undefined })
    await this.hooks.afterFetch(project)
  }

  #transfer(project: Project): Transfer {
    const state = this.freshnessOf(project)
    if (!state) throw new Failure('no_remote', `Project "${project.name}" has no "remote" in swarmdeck.yaml.`)
    if (state.error?.code === AUTH_FAILED) throw Failure.from(state.error)
    return { project, remote: state.remote, signal: this.#stop.signal }
  }

  #note(project: Pick<Project, 'name'>, change: Partial<Freshness>): void {
    const before = this.freshnessOf(project)
    if (before) this.#save({ ...before, ...change }, change.error ? 'sync.failed' : 'sync.changed')
  }

  #save(state: Freshness, event: 'sync.failed' | 'sync.changed'): void {
    if (this.#stop.signal.aborted) return
    this.store.transaction(() => {
      this.store.run('INSERT OR REPLACE INTO sync_states VALUES (?, ?)', state.project, JSON.stringify(state))
      this.events.append(BY_HOST, event, state)
    })
    this.#states.set(state.project, state)
  }
}
