import fs from 'node:fs'
import { Failure, messageOf } from '@shared/failure'
import type { Call } from '../../base/calls/call'
import type { ProjectLocks, TurnRequest } from '../../base/git/locks'
import type { Environment } from '../../base/process/spawn'
import type { Project } from '../../base/workspace/project'
import { ownGitDirOf } from '../../base/workspace/repository'
import type { Outcome } from './outcome'

export interface ProgramFields {
  cwd: string
  exit_code: number | null
  stdout: string
  stderr: string
  duration_ms: number
  truncated?: true
  survivors?: number[]
}

/** Throws if `dir` was swapped for a link or lost its `.git` since it was checked: git would then act elsewhere. */
export function requireRepositoryAt(dir: string): void {
  if (!ownGitDirOf(dir) || fs.realpathSync.native(dir) !== dir)
    throw new Failure('not_a_repository', `${dir} is no longer a git repository of its own.`)
}

/** One call's work in one project. */
export class Visit {
  constructor(
    readonly project: Project,
    /** The project's own checkout, or the caller's worktree of it. */
    readonly dir: string,
    readonly call: Call,
    private readonly locks: ProjectLocks,
    /** What every program in a worktree is told. */
    private readonly env?: Environment,
  ) {}

  async run(command: readonly string[], env?: Environment): Promise<Outcome<ProgramFields>> {
    const { call, dir } = this
    requireRepositoryAt(dir)
    const result = await call.run(this.project.name, { command, cwd: dir, env: { ...this.env, ...env } })
    const fields: ProgramFields = {
      cwd: dir,
      exit_code: result.exitCode,
      stdout: result.stdout,
      stderr: result.stderr,
      duration_ms: result.durationMs,
      ...(result.truncated && { truncated: true }),
      ...(result.survivors.length > 0 && { survivors: result.survivors }),
    }
    if (result.error !== undefined)
      return { fields, error: call.signal.aborted ? messageOf(call.signal.reason) : result.error }
    return result.exitCode === 0
      ? { fields }
      : { fields, error: `${command[0]} exited with status ${result.exitCode}.` }
  }

  /** For work that holds no turn. It begins once no atomic batch or pull is rewriting the files under it. */
  async whenSettled<T>(work: () => Promise<T>): Promise<T> {
    if (this.locks.longHolder(this.dir)) await this.inTurn({ holder: 'a command' }, () => Promise.resolve())
    return work()
  }

  /** For work that changes the index, HEAD or branches. `holder` names it to those who wait, such as "a pull". */
  inTurn<T>({ holder, long }: Pick<TurnRequest, 'holder' | 'long'>, work: () => Promise<T>): Promise<T> {
    const { call, project } = this
    const request: TurnRequest = {
      holder: `${holder} by ${call.cause.actor}`,
      long,
      signal: call.signal,
      onWait: (reason) => call.waitFor(`${reason} in ${project.name}`),
    }
    return this.locks.withTurn([project.dir], request, () => {
      requireRepositoryAt(this.dir)
      return work()
    })
  }
}

export function runCommand(command: readonly string[]): (visit: Visit) => Promise<Outcome<ProgramFields>> {
  return (visit) => visit.whenSettled(() => visit.run(command))
}
