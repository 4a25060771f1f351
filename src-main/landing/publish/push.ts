import { codeOf, Failure } from '@shared/failure'
import type { OpenProject } from '../../coordination/targets'
import { contains, readRef, setRefs } from '../../base/git/refs'
import type { Remotes } from '../../base/sync/remotes'
import { trackingRef } from '../../base/sync/transfers'
import type { IntendedMove } from './intents'

/** Puts a move on the remote. Resolves to false if another push came first. */
export async function pushMove(remotes: Remotes, project: OpenProject, move: IntendedMove): Promise<boolean> {
  if (!(await remotes.push(project, move))) return false
  // Git does this itself, unless the clone fetches only some branches.
  const tracking = trackingRef(move)
  if ((await readRef(project.repository, tracking)) === move.from) await setRefs(project.dir, [[tracking, move.to]])
  return true
}

/**
 * Whether a push with an unknown outcome is on the remote. If the remote has not moved, the very same commit is pushed
 * again: the first push may still be on its way, and then both lead to one land.
 */
export async function completePush(remotes: Remotes, project: OpenProject, move: IntendedMove): Promise<boolean> {
  const fetchedHead = async (): Promise<string | null> => {
    await remotes.fetch(project)
    return readRef(project.repository, trackingRef(move))
  }
  const head = await fetchedHead()
  if (head !== move.from) return contains(project.repository, head, move.to)
  try {
    return (
      (await pushMove(remotes, project, move)) || (await contains(project.repository, await fetchedHead(), move.to))
    )
  } catch (error) {
    if (codeOf(error) === 'push_rejected') return false
    throw error
  }
}

export function severalRemotes(): Failure {
  return new Failure('several_remotes', 'Changes in several projects cannot land through a remote in all or in none.', {
    hint: 'Land each project by itself, beginning with those that the others depend on.',
  })
}
