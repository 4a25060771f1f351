import type { JsonObject } from '@shared/calls'
import { OPERATOR } from '@shared/events'
import type { ErrorInfo } from '@shared/failure'
import { readStatus } from '../../../base/git/status'
import type { Work } from '../../../projects/repos/fan-out'
import type { ProjectOutcome } from '../../../projects/repos/outcome'
import { selectWithRoot } from '../../../projects/repos/selection'
import { runCommand } from '../../../projects/repos/visit'
import { outcomeOf } from '../../tools/invocation'
import { errorOf, perProject, type ReposServices } from '../../tools/repos/repos-tool'
import type { Handlers } from '../dispatcher'

const SHELL = process.platform === 'win32' ? ['cmd', '/d', '/c'] : ['sh', '-c']
const NOT_RESTORED = { code: 'rollback_failed', message: 'Some projects could not be put back.' }

function describe(outcomes: ProjectOutcome[]): { result: JsonObject; error?: ErrorInfo; outcome?: string } {
  const answer = perProject(outcomes)
  return { result: answer.data, error: errorOf(outcomes), outcome: outcomeOf(answer) }
}

/** What the Repositories view asks for. */
export function repoHandlers({ workspace, calls, fanOut, atomicBatches, git }: ReposServices): Handlers {
  /** Answers as soon as the call has begun. It is journalled as a call of `tool` with `args`, and so can be replayed. */
  const startCall = (
    tool: string,
    what: string,
    args: JsonObject & { projects: string[] },
    work: Work<object>,
  ): Promise<{ call: string }> => {
    const projects = selectWithRoot(workspace, { projects: args.projects })
    return new Promise((resolve, reject) => {
      const own = { agent: OPERATOR, tool, summary: `${what} in ${args.projects.join(', ')}`, arguments: args }
      calls
        .runOwn<ProjectOutcome[]>({ ...own, describe }, (call) => {
          resolve({ call: call.id })
          return fanOut.run({ call, projects }, work)
        })
        .catch(reject)
    })
  }

  const pull: Work<object> = async (visit) => {
    const { upstream } = await readStatus(visit.dir, visit.call.signal)
    return upstream === null ? { skipped: 'Its branch has no upstream to pull from.' } : git.pull(visit)
  }

  return {
    'repos.fetch': ({ projects }) => startCall('meta_git_fetch', 'fetch', { projects }, (visit) => git.fetch(visit)),
    'repos.pull': ({ projects }) => startCall('meta_git_pull', 'pull', { projects }, pull),
    'repos.exec'({ projects, line }) {
      const command = [...SHELL, line]
      return startCall('meta_exec', line, { command, projects }, runCommand(command))
    },
    'batches.interrupted': () => atomicBatches.interrupted(),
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
        (call) => atomicBatches.recover(batch, call, force),
      ),
    'batches.keep': ({ call }, { cause }) => atomicBatches.keep(call, cause),
  }
}
