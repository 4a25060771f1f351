import os from 'node:os'
import { Failure } from '@shared/failure'
import { FairPool, type PoolRequest } from '../../base/async/fair-pool'
import type { Call } from '../../base/calls/call'
import type { ProjectLocks } from '../../base/git/locks'
import type { ListedProject, Project, WorktreePlace } from '../../base/workspace/project'
import { realFolder } from '../../base/workspace/root'
import type { Workspace } from '../../base/workspace/workspace'
import { type Outcome, type ProjectOutcome, reported, unusable, wordsOf } from './outcome'
import { Visit } from './visit'

// Reads are short and use the processor: a few more than there are cores keeps those busy while the host starts the next.
const READS = Math.max(6, 2 * os.availableParallelism())
// Programs may only wait, for minutes, so there is room for many; one call or agent gets a small part of it.
const PROGRAMS = 256
const PROGRAMS_PER_AGENT = 64
const PROGRAMS_PER_CALL = Math.min(32, Math.max(8, os.availableParallelism()))

/** The projects that one call acts on. */
export interface Scope {
  call: Call
  projects: readonly ListedProject[]
  /** Where to act, if not in the project's own checkout. */
  worktreeOf?: (project: Project) => WorktreePlace | undefined
  /** With a worktree, skip the projects that it lacks: their checkouts hold the user's own edits. */
  worktreeOnly?: boolean
}

/** A project that can be visited, or what is answered for it. */
export type Stop = Visit | ProjectOutcome<never>

type Asker = Pick<Call, 'cause' | 'signal'>

export type Work<Fields> = (visit: Visit) => Promise<Outcome<Fields>>

/** Does a call's work in its projects side by side. Outcomes keep the projects' order, also after a cancel. */
export class FanOut {
  // Two pools, so that a status never waits behind builds.
  readonly #reads = new FairPool(READS, READS - 2)
  readonly #programs = new FairPool(PROGRAMS, PROGRAMS_PER_AGENT)

  constructor(
    private readonly workspace: Workspace,
    private readonly locks: ProjectLocks,
  ) {}

  /** Checks every location before anything runs. */
  plan({ call, projects, worktreeOf, worktreeOnly }: Scope): Stop[] {
    const names = new Map<string, string>()
    return projects.map((listed) => {
      const { name } = listed
      const project = this.workspace.tryOpen(listed)
      if (project instanceof Failure) return reported(call, name, unusable(project))
      const twin = names.get(project.dir)
      if (twin !== undefined) return reported<never>(call, name, { skipped: `It is the same repository as "${twin}".` })
      names.set(project.dir, name)
      const worktree = worktreeOf?.(project)
      if (worktreeOnly && worktreeOf && worktree === undefined)
        return reported<never>(call, name, {
          skipped: 'It is not in your worktree. Name it to act in its own checkout.',
        })
      call.report(name, { state: 'queued' })
      return new Visit(project, worktree ? realFolder(worktree.dir) : project.dir, call, this.locks, worktree?.env)
    })
  }

  /** For work that only asks git or the disk. */
  read<Fields>(scope: Scope, work: Work<Fields>): Promise<ProjectOutcome<Fields>[]> {
    return Promise.all(this.plan(scope).map((stop) => attend(stop, work, (task) => this.readOne(scope.call, task))))
  }

  /** One read, which shows on no project's line. */
  readOne<T>(asker: Asker, work: () => Promise<T>): Promise<T> {
    return this.#reads.run(requestOf(asker), work)
  }

  /** For work that runs programs. */
  run<Fields>(scope: Scope, work: Work<Fields>): Promise<ProjectOutcome<Fields>[]> {
    return Promise.all(this.plan(scope).map(this.runner(scope.call, work)))
  }

  /** Like `run`, for a caller that decides when each project may start. */
  runner<Fields>(call: Call, work: Work<Fields>): (stop: Stop) => Promise<ProjectOutcome<Fields>> {
    const request = requestOf(call)
    const shown = { ...request, onWait: () => call.waitFor('other commands to finish') }
    const own = new FairPool(PROGRAMS_PER_CALL)
    return (stop) => attend(stop, work, (task) => own.run(request, () => this.#programs.run(shown, task)))
  }
}

function requestOf({ cause, signal }: Asker): PoolRequest {
  return { agent: cause.actor, signal }
}

/** Does the work of one project once `enter` lets it, and turns whatever happens into an outcome. */
export async function attend<Fields>(
  stop: Stop,
  work: Work<Fields>,
  enter: (task: () => Promise<Outcome<Fields>>) => Promise<Outcome<Fields>> = (task) => task(),
): Promise<ProjectOutcome<Fields>> {
  if (!(stop instanceof Visit)) return stop
  const { call, project } = stop
  let began = false
  const outcome = await enter(async () => {
    call.signal.throwIfAborted()
    began = true
    call.report(project.name, { state: 'running' })
    return work(stop)
  }).catch((error: unknown) => (began ? { error: wordsOf(error) } : { skipped: `Not started. ${wordsOf(error)}` }))
  return reported(call, project.name, outcome)
}
