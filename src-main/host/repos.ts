import { OPERATOR } from '@shared/events'
import type { Remotes } from '../base/sync/remotes'
import type { Watcher } from '../base/workspace/watch'
import type { Targets } from '../coordination/targets'
import { reposTools } from '../entry/tools/repos'
import { errorOf, perProject } from '../entry/tools/repos/answer'
import type { ReposServices } from '../entry/tools/repos/repos-tool'
import { BatchLog } from '../projects/repos/batch-log'
import { Batches } from '../projects/repos/batches'
import { Board } from '../projects/repos/board'
import { FanOut, type Work } from '../projects/repos/fan-out'
import { GitCommands } from '../projects/repos/git-commands'
import type { ProjectOutcome } from '../projects/repos/outcome'
import { selectWithRoot } from '../projects/repos/selection'
import { runCommand } from '../projects/repos/visit'
import type { Core } from './core'
import type { Part } from './part'

const SHELL = process.platform === 'win32' ? ['cmd', '/d', '/c'] : ['sh', '-c']
const NOT_RESTORED = { code: 'rollback_failed', message: 'Some projects could not be put back.' }

export interface ReposLinks extends Pick<ReposServices, 'worktreeOf'> {
  targets: Targets
  remotes: Remotes
  watcher: Watcher
}

/** The `repos` toolset, and what the Repositories view asks for. */
export function wireRepos(core: Core, links: ReposLinks): Part {
  const { workspace, locks, calls } = core
  const fanOut = new FanOut(workspace, locks)
  const batches = new Batches(fanOut, locks, new BatchLog(core.store, core.events), core.log)
  const git = new GitCommands({ ...core, ...links })
  const services = { ...core, ...links, fanOut, batches, git }

  /** Answers as soon as the call has begun. Whatever comes of it is in the journal. */
  const startCall = (tool: string, what: string, names: string[], work: Work<object>): Promise<{ call: string }> => {
    const projects = selectWithRoot(workspace, { projects: names })
    return new Promise((resolve, reject) => {
      const own = { agent: OPERATOR, tool, summary: `${what} in ${names.join(', ')}` }
      calls
        .runOwn<ProjectOutcome[]>(
          { ...own, describe: (outcomes) => ({ result: perProject(outcomes).data, error: errorOf(outcomes) }) },
          (call) => {
            resolve({ call: call.id })
            return fanOut.run({ call, projects }, work)
          },
        )
        .catch(reject)
    })
  }

  return {
    tools: reposTools(services),
    handlers: {
      'repos.fetch': ({ projects }) => startCall('meta_git_fetch', 'fetch', projects, (visit) => git.fetch(visit)),
      'repos.pull': ({ projects }) => startCall('meta_git_pull', 'pull', projects, (visit) => git.pull(visit)),
      'repos.exec': ({ projects, line }) => startCall('meta_exec', line, projects, runCommand([...SHELL, line])),
      'batches.interrupted': () => batches.interrupted(),
      'batches.rollBack': ({ call: batch, force }) =>
        calls.runOwn(
          {
            agent: OPERATOR,
            tool: 'rollback',
            summary: 'an interrupted atomic batch',
            causedBy: batch,
            describe: (rollback) => ({
              result: { rollback },
              error: rollback.status === 'failed' ? NOT_RESTORED : undefined,
            }),
          },
          (call) => batches.recover(batch, call, force),
        ),
      'batches.keep': ({ call }, { cause }) => {
        batches.keep(call, cause)
        return {}
      },
    },
    start: () => batches.start(),
    feeds: { repos: (_, subscriber) => new Board(services, subscriber).follow() },
  }
}
