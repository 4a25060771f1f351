import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { branchOf } from '../../coordination/targets'
import {
  branchesSetAside,
  type Checkout,
  checkoutsOf,
  headRefOf,
  unfinishedOperation,
  reftableOf,
} from '../../base/git/checkouts'
import { statIfPresent } from '../../base/git/files'
import type { Lane } from '../build/candidate'
import type { Held } from './obstacle'

// A person's own `git add` or `git commit` holds its lock for a moment. An open editor holds it for minutes.
export const LOCK_PATIENCE_MS = 1000
export const LOCK_POLL_MS = 20

type Branch = Pick<Lane, 'project' | 'ref'>

/** The checkout that must move with a branch, if there is one, or why the branch must not move. */
export async function checkoutOfBranch({ project, ref }: Branch): Promise<{ checkout?: Checkout; held?: Held }> {
  const hold = (reason: string, ...checkouts: Checkout[]): { held: Held } => {
    const watch = checkouts.flatMap(({ gitDir }) => [gitDir, reftableOf(gitDir)])
    return { held: { kind: 'held', project: project.name, reason: `${branchOf(ref)} ${reason}.`, watch } }
  }
  const holders: Checkout[] = []
  for (const checkout of checkoutsOf(project.repository)) {
    const aside = branchesSetAside(checkout).find((branch) => branch.ref === ref)
    if (aside) return hold(`is in the middle of a ${aside.operation} in ${checkout.dir}`, checkout)
    if ((await headRefOf(checkout)) === ref) holders.push(checkout)
  }
  const [holder, second] = holders
  if (holder && second) return hold(`is checked out twice, in ${holder.dir} and ${second.dir}`, holder, second)
  const operation = holder && (await unfinishedOperation(holder))
  if (holder && operation) return hold(`is in the middle of a ${operation} in ${holder.dir}`, holder)
  return { checkout: holder }
}

/** Gives another git a moment to finish. A lock is never deleted. */
export async function awaitLocks({ project, ref }: Branch, checkout: Checkout | undefined): Promise<Held | undefined> {
  const refLocks = (gitDir: string, name: string): string[] => [
    path.join(gitDir, `${name}.lock`),
    path.join(reftableOf(gitDir), 'tables.list.lock'),
  ]
  const locks = refLocks(project.repository.commonDir, ref)
  if (checkout) locks.push(path.join(checkout.gitDir, 'index.lock'), ...refLocks(checkout.gitDir, 'HEAD'))
  for (;;) {
    const lock = locks.map((file) => ({ file, stats: statIfPresent(file) })).find(({ stats }) => stats)
    if (!lock?.stats) return undefined
    const reason = `Another git holds ${lock.file}. If none is running, delete that file.`
    if (Math.abs(Date.now() - lock.stats.mtimeMs) > LOCK_PATIENCE_MS)
      return { kind: 'held', project: project.name, reason, watch: [lock.file] }
    await pause(LOCK_POLL_MS)
  }
}
