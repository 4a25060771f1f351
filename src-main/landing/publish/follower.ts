import type { ErrorInfo } from '@shared/failure'
import { branchOf, type OpenProject } from '../../coordination/targets'
import { changesBetween } from '../../base/git/diff-tree'
import { contains, readRef } from '../../base/git/refs'
import { laneKey } from '../changesets/changeset'
import type { Needs } from '../parts'
import { checkoutOfBranch } from './branch-checkout'
import { holdsBlob, surveyCheckout } from './uncommitted'

export type FollowerParts = Needs<'targets' | 'remotes' | 'publisher' | 'intents' | 'locks' | 'log'>

/** Brings a local branch and its checkout up to the remote's, unless something is in the way. It never throws. */
export async function followRemote(parts: FollowerParts, name: string, ref?: string): Promise<void> {
  const { targets, locks, log } = parts
  try {
    const project = targets.project(name)
    const branch = ref ?? (await targets.refOf(project))
    if (!branch || locks.longHolder(project.dir)) return
    await locks.withTurn([project.dir], { holder: 'a sync' }, () => fastForward(parts, project, branch))
  } catch (error) {
    log.error(`"${name}" could not follow its remote.`, error)
  }
}

async function fastForward(
  { targets, remotes, publisher, intents }: FollowerParts,
  project: OpenProject,
  ref: string,
): Promise<void> {
  const { repository } = project
  const recover = async (): Promise<boolean> => {
    for (const intent of intents.unfinished([laneKey({ project: project.name, ref })]))
      if (!intent.moves.some((move) => move.remote) && (await publisher.recover(intent))) return false
    return true
  }
  if (!(await recover())) return
  const [head, to] = [await readRef(repository, ref), await targets.head(project, ref)]
  const { checkout, held } = await checkoutOfBranch({ project, ref })
  if (held || to === null || (head === null && !checkout)) return
  const isBehind = head === null || (head !== to && (await contains(repository, to, head)))
  const isDiverged = !isBehind && !(await contains(repository, head, to))
  const isTarget = ref === (await targets.refOf(project))
  if (isTarget) remotes.setDiverged(project, isDiverged ? diverged(project, ref) : undefined)
  const noteObstacle = (file?: string): void => {
    if (isTarget) remotes.setBehind(project, file === undefined ? undefined : keptBehind(project, file))
  }
  if (!isBehind) return noteObstacle()

  const lane = { project, ref, head, tip: head }
  // An uncommitted file that is just what the remote has, as after a land from this checkout, is in nobody's way.
  const incoming = { changes: await changesBetween(repository, head, to), isOwnEdit: holdsBlob }
  const survey = checkout && (await surveyCheckout(lane, checkout, new Map([[to, incoming]]), false))
  const inTheWay = survey?.blocked.get(to)
  noteObstacle(inTheWay)
  if (inTheWay !== undefined) return
  try {
    await publisher.publish([{ lane, to, members: [], commits: [], checkout, adopted: survey?.adopted }])
  } finally {
    await recover()
  }
}

function keptBehind({ name }: OpenProject, file: string): ErrorInfo {
  return {
    code: 'checkout_behind',
    message: `The checkout of project "${name}" stays behind the remote, because "${file}" has uncommitted changes.`,
    hint: 'Lands and reads use the remote, and go on. The checkout follows at the next sync after you stash or undo them.',
  }
}

function diverged({ name }: OpenProject, ref: string): ErrorInfo {
  return {
    code: 'diverged',
    message: `The local branch "${branchOf(ref)}" of project "${name}" and the remote's each have commits that the other lacks.`,
    hint: 'Lands and reads use the remote, and go on. The checkout follows again after "git pull --rebase" and "git push" in it.',
  }
}
