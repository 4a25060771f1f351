import { Forges } from '../base/sync/forges/forges'
import type { Needs } from '../landing/parts'
import { BranchFollower } from '../landing/pull-requests/follower'
import { ForgeMirror } from '../landing/pull-requests/forge-mirror'
import { PullRequests } from '../landing/pull-requests/pull-requests'
import { PullRequestRecords } from '../landing/pull-requests/records'
import type { Core } from './core'

export type PullRequestParts = Needs<'forges' | 'branches' | 'pullRequests' | 'forgeMirror' | 'branchFollower'>

/** Builds the parts that give each task a branch, and keep that in step with the forge. */
export function buildPullRequests(
  { store, events, log, settings }: Core,
  { coordination, remotes, changesets, findTask }: Needs<'coordination' | 'remotes' | 'changesets' | 'findTask'>,
): PullRequestParts {
  const { sessions, targets } = coordination
  const forges = new Forges(settings)
  const branches = new PullRequestRecords({ store, events, settings, sessions, changesets })
  const pullRequests = new PullRequests({ store, events, coordination, branches, forges, findTask })
  const forgeMirror = new ForgeMirror({ store, remotes, forges, coordination, changesets, branches, findTask })
  const branchFollower = new BranchFollower({ log, remotes, forges, targets, branches, pullRequests, forgeMirror })
  return { forges, branches, pullRequests, forgeMirror, branchFollower }
}
