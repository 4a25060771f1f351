import { Failure } from '@shared/failure'
import type { Worktree } from '../../../projects/worktrees/worktree'
import type { Worktrees } from '../../../projects/worktrees/worktrees'
import type { Handlers } from '../dispatcher'

export function runHandlers(worktrees: Worktrees): Handlers {
  const { records, runs } = worktrees
  const present = (session: string): Worktree => {
    const worktree = records.get(session)
    if (worktree?.state === 'present') return worktree
    throw new Failure('no_worktree', `The session ${session} has no worktree on disk.`)
  }
  return {
    'worktrees.runOf': ({ session }) => {
      const worktree = records.get(session)
      return worktree?.state === 'present' ? runs.view(worktree) : null
    },
    // In the worktree's turn, so that nothing starts in a folder that is being removed.
    'worktrees.run': ({ session }, { cause }) =>
      worktrees.inTurn(present(session), () => {
        runs.start(present(session), cause)
        return runs.view(present(session))
      }),
    async 'worktrees.stop'({ session }) {
      const worktree = present(session)
      await runs.stop(worktree)
      return runs.view(worktree)
    },
  }
}
