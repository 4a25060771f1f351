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
import { Held } from './hold'

// A person's own `git add` or `git commit` holds its lock for a moment. An open editor holds it for minutes.
export const LOCK_PATIENCE_MS = 1000
export const LOCK_POLL_MS = 20

type Branch = Pick<Lane, 'project' | 'ref'>

/** The checkout that must move with a branch, if there is one. Throws `Held` while the branch must not move. */
export async function checkoutOfBranch({ project, ref }: Branch): Promise<Checkout | undefined> {
  const hold = (reason: string, ...checkouts: Checkout[]): Held =>
    new Held(
      project.name,
      `${branchOf(ref)} ${reason}.`,
      checkouts.flatMap(({ gitDir }) => [gitDir, reftableOf(gitDir)]),
    )
  const holders: Checkout[] = []
  for (const checkout of checkoutsOf(project.repository)) {
    const aside = branchesSetAside(checkout).find((branch) => branch.ref === ref)
    if (aside) throw hold(`is in the middle of a ${aside.operation} in ${checkout.dir}`, checkout)
    if ((await headRefOf(checkout)) === ref) holders.push(checkout)
  }
  const [holder, second] = holders
  if (holder && second) throw hold(`is checked out twice, in ${holder.dir} and ${second.dir}`, holder, second)
  const operation = holder && (await unfinishedOperation(holder))
  if (holder && operation) throw hold(`is in the middle of a ${operation} in ${holder.dir}`, holder)
  return holder
}

/** Gives another git a moment to finish, then throws `Held`. A lock is never deleted. */
export async function awaitLocks({ project, ref }: Branch, checkout: Checkout | undefined): Promise<void> {
  const refLocks = (gitDir: string, name: string): string[] => [
    path.join(gitDir, `${name}.lock`),
    path.join(reftableOf(gitDir), 'tables.list.lock'),
  ]
  const locks = refLocks(project.repository.commonDir, ref)
  if (checkout) locks.push(path.join(checkout.gitDir, 'index.lock'), ...refLocks(checkout.gitDir, 'HEAD'))
  for (;;) {
    const lock = locks.map((file) => ({ file, stats: statIfPresent(file) })).find(({ stats }) => stats)
    if (!lock?.stats) return
    if (Math.abs(Date.now() - lock.stats.mtimeMs) > LOCK_PATIENCE_MS)
      throw new Held(project.name, `Another git holds ${lock.file}. If none is running, delete that file.`, [lock.file])
    await pause(LOCK_POLL_MS)
  }
}
