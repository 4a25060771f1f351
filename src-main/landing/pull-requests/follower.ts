import { Failure } from '@shared/failure'
import type { MergeMethod } from '@shared/pull-requests'
import { Upkeep } from '../../base/async/upkeep'
import { Refusal } from '../../base/sync/forges/connection'
import type { OpenProject } from '../../coordination/targets'
import type { Needs } from '../parts'
import type { PullRequest } from './pull-request'

// GitHub allows 5,000 requests an hour, and does not count those whose answer is the same as before.
const EVERY_MS = 60_000

type FollowerParts = Needs<'log' | 'remotes' | 'forges' | 'targets' | 'branches' | 'pullRequests' | 'forgeMirror'>

/** Says when the remote and the forge are asked about open branches: after a land, now and then, and on request. */
export class BranchFollower {
  readonly #rounds: Upkeep
  readonly #running = new Set<Promise<void>>()

  constructor(private readonly parts: FollowerParts) {
    this.#rounds = new Upkeep(parts.log, 'Pull requests could not be followed.', () => this.#round())
    parts.pullRequests.pushed.listen((one) => {
      this.#inBackground(parts.forgeMirror.publish(one))
      const project = parts.targets.usable(one.project)
      // Whether it merges now shows after a fetch.
      if (project) this.#inBackground(parts.remotes.fetchForLand(project))
    })
  }

  start(): void {
    void this.#rounds.every(EVERY_MS).run()
  }

  /** Reads each pull request of a project. Call after a fetch. What goes wrong is stored with the branches. */
  async read({ name }: Pick<OpenProject, 'name'>): Promise<void> {
    const { branches, forgeMirror, remotes, log } = this.parts
    const followed = branches.all().filter((one) => one.project === name && forgeMirror.isFollowed(one))
    if (followed.length === 0) remotes.setForgeError({ name }, undefined)
    for (const one of followed) {
      try {
        await forgeMirror.refresh(one)
      } catch (error) {
        if (!(error instanceof Failure)) log.error(`The pull request of ${one.ref} could not be read.`, error)
        // Anything but a refusal of this one request would be the same for the others.
        if (!(error instanceof Refusal)) return
      }
    }
  }

  /** The branches that were stacked on it follow with the fetch. */
  async merge(one: PullRequest, method: MergeMethod, head?: string): Promise<void> {
    const { forgeMirror, remotes, targets } = this.parts
    const project = targets.project(one.project)
    await remotes.fetch(project)
    await forgeMirror.merge(one, method, head)
    await remotes.fetch(project).catch(() => {})
    this.#inBackground(this.read(project))
  }

  async close(): Promise<void> {
    await Promise.all([this.#rounds.close(), this.parts.forgeMirror.idle(), ...this.#running])
  }

  async #round(): Promise<void> {
    const { branches, forgeMirror, forges, remotes, targets } = this.parts
    const due = branches.all().filter((one) => !one.closed || forgeMirror.isFollowed(one))
    const projects = [...new Set(due.map(({ project }) => project))].flatMap((name) => targets.usable(name) ?? [])
    await Promise.all(
      projects.map(async (project) => {
        // A fetch that fails is stored with the project, and the forge may answer all the same.
        if (forges.kindOf(project.name) || !remotes.isFresh(project)) await remotes.fetch(project).catch(() => {})
        await this.read(project)
      }),
    )
  }

  #inBackground(work: Promise<void>): void {
    const running: Promise<void> = work
      .catch((error) => {
        if (!(error instanceof Failure)) this.parts.log.error('A pull request could not be followed.', error)
      })
      .finally(() => this.#running.delete(running))
    this.#running.add(running)
  }
}
