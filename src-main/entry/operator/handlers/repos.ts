import { OPERATOR } from '@shared/events'
import type { Work } from '../../../projects/repos/fan-out'
import type { ProjectOutcome } from '../../../projects/repos/outcome'
import { selectWithRoot } from '../../../projects/repos/selection'
import { runCommand } from '../../../projects/repos/visit'
import { errorOf, perProject, type ReposServices } from '../../tools/repos/repos-tool'
import type { Handlers } from '../dispatcher'

const SHELL = process.platform === 'win32' ? ['cmd', '/d', '/c'] : ['sh', '-c']
const NOT_RESTORED = { code: 'rollback_failed', message: 'Some projects could not be put back.' }

/** What the Repositories view asks for. */
export function repoHandlers({ workspace, calls, fanOut, atomicBatches, git }: ReposServices): Handlers {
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
    'repos.fetch': ({ projects }) => startCall('meta_git_fetch', 'fetch', projects, (visit) => git.fetch(visit)),
    'repos.pull': ({ projects }) => startCall('meta_git_pull', 'pull', projects, (visit) => git.pull(visit)),
    'repos.exec': ({ projects, line }) => startCall('meta_exec', line, projects, runCommand([...SHELL, line])),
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
