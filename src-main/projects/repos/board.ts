import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import { setTimeout as rest } from 'node:timers/promises'
import type { Subscriber } from '@shared/api/method'
import { OPERATOR } from '@shared/events'
import { Failure, messageOf } from '@shared/failure'
import { foldersAbove, isWithin } from '@shared/paths'
import type { RepoBoard, RepoRow } from '@shared/repos'
import { statIfPresent } from '../../base/git/files'
import { gitDirOf } from '../../base/git/repository'
import { readStatus } from '../../base/git/status'
import type { ListedProject } from '../../base/workspace/project'
import type { Foundation } from '../../coordination/foundation'
import type { FanOut } from './fan-out'
import { dependenciesOf } from './order'
import { unusable, wordsOf } from './outcome'
import { factsOf } from './statuses'

const MAX_SHOWN_FILES = 100
const PUSH_MS = 100
// While a swarm writes all the time, the view's own git must leave the processor to it.
const REST_MS = 500

type State = Pick<RepoRow, 'facts' | 'files' | 'fetch_failed' | 'skipped' | 'error'>

export interface BoardServices extends Foundation<'workspace' | 'watcher' | 'remotes'> {
  fanOut: FanOut
}

/** Keeps one subscriber told of every project's state. Git runs only for projects in which something has changed. */
export class Board {
  /** By path. */
  readonly #states = new Map<string, State>()
  readonly #stale = new Set<string>()
  #listed: ListedProject[] = []
  #error: RepoBoard['error']
  #reading = false
  #pushing: NodeJS.Timeout | undefined
  #pushed = ''

  constructor(
    private readonly services: BoardServices,
    private readonly subscriber: Subscriber<RepoBoard>,
  ) {}

  follow(): void {
    const { watcher, workspace } = this.services
    const { signal } = this.subscriber
    setMaxListeners(0, signal)
    const stops = [
      watcher.watch(workspace.root, (paths) => this.#hear(paths)),
      watcher.changed.listen(() => this.#push()),
    ]
    signal.addEventListener('abort', () => {
      for (const stop of stops) stop()
      clearTimeout(this.#pushing)
    })
    this.#hear([''])
  }

  #hear(paths: string[]): void {
    try {
      this.#listed = this.services.workspace.listedWithRoot()
      this.#error = undefined
    } catch (error) {
      this.#listed = []
      this.#error = error instanceof Failure ? error.info() : { code: 'unreadable', message: messageOf(error) }
    }
    const folders = new Set(this.#listed.map((project) => project.path))
    for (const folder of this.#states.keys()) if (!folders.has(folder)) this.#states.delete(folder)
    for (const folder of folders)
      if (!this.#states.has(folder) || paths.some((path) => isWithin(folder, path))) this.#stale.add(folder)
    for (const path of paths) {
      const holder = [...foldersAbove(path).toReversed(), ''].find((folder) => folders.has(folder))
      if (holder !== undefined) this.#stale.add(holder)
    }
    this.#push()
    void this.#readStale()
  }

  async #readStale(): Promise<void> {
    if (this.#reading) return
    this.#reading = true
    while (this.#stale.size > 0 && !this.subscriber.signal.aborted) {
      const due = this.#listed.filter((project) => this.#stale.has(project.path))
      this.#stale.clear()
      await Promise.all(
        due.map(async (listed) => {
          this.#states.set(listed.path, await this.#read(listed))
          this.#push()
        }),
      )
      await rest(REST_MS, undefined, { ref: false })
    }
    this.#reading = false
  }

  async #read(listed: ListedProject): Promise<State> {
    const { workspace, fanOut, remotes } = this.services
    const { signal } = this.subscriber
    const project = workspace.tryOpen(listed)
    if (project instanceof Failure) return unusable(project)
    try {
      await remotes.lookAgain(project)
      const asker = { cause: { actor: OPERATOR }, signal }
      return await fanOut.readOne(asker, async () => {
        const status = await readStatus(project.dir, signal)
        return {
          facts: await factsOf(project.dir, status, signal),
          files: status.files.slice(0, MAX_SHOWN_FILES),
          // Git empties this file before it calls the remote.
          fetch_failed: statIfPresent(join(gitDirOf(project.dir), 'FETCH_HEAD'))?.size === 0,
        }
      })
    } catch (error) {
      return { error: wordsOf(error) }
    }
  }

  #push(): void {
    if (this.subscriber.signal.aborted) return
    this.#pushing ??= setTimeout(() => {
      this.#pushing = undefined
      if (this.subscriber.congested()) return this.#push()
      const board = this.#board()
      const text = JSON.stringify(board)
      if (text !== this.#pushed) this.subscriber.push(board)
      this.#pushed = text
    }, PUSH_MS)
  }

  #board(): RepoBoard {
    const { needs, unresolved } = dependenciesOf(this.#listed)
    const projects = this.#listed.map(({ name, path, tags }) => ({
      name,
      path,
      tags,
      needs: [...(needs.get(name) ?? [])],
      unresolved: unresolved.filter(({ project }) => project === name).map(({ depends_on }) => depends_on),
      ...this.#states.get(path),
    }))
    return { projects, error: this.#error, watch_problem: this.services.watcher.problem }
  }
}
