import { hasSavedEdits, type Worktree } from './worktree'

/** Names all that a worktree's `leftOver` was worked out from. */
export function leftOverKey({ session, trees, unsynced }: Worktree): string {
  return [session, ...trees.map(({ saved }) => saved), ...unsynced].join()
}

/** The files that an ended session has changed and that have not landed. Nothing while that is not known yet. */
export function leftOverIn(worktree: Worktree): readonly string[] | undefined {
  const { state, leftOver } = worktree
  if (state === 'making' || (state !== 'present' && !hasSavedEdits(worktree))) return []
  return leftOver?.key === leftOverKey(worktree) ? leftOver.paths : undefined
}
