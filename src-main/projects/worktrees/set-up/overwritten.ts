import { changesBetween } from '../../../base/git/diff-tree'
import { type Change, entryAfter, sameEntry } from '../../../base/git/entries'
import { runGit } from '../../../base/git/run'
import { snapshotTree } from '../../../base/git/snapshot'
import type { OpenProject } from '../../../coordination/targets'
import type { Keeper } from '../kept-copies'
import { providedIn } from '../own-work'
import type { Tree } from '../worktree'

/**
 * A set-up that runs again, or over restored work, may write over the agent's edits, which the commit `before` holds.
 * Puts back the files that plainly were overwritten. For those in doubt, it answers with what to tell the agent.
 */
export async function rescueEdits(
  { repository }: OpenProject,
  tree: Tree,
  before: string,
  keeper: Keeper,
): Promise<string | undefined> {
  if (!(await repository.objects.info(before))) return undefined
  const [base = null] = (await repository.objects.commit(before)).parents
  const differences = await changesBetween(repository, base, await snapshotTree(tree.dir))
  const now = new Map(differences.map((change) => [change.path, change]))
  const [isProvided, written] = [providedIn(tree), new Set(tree.provided?.map((change) => change.path))]
  const [plain, inDoubt]: [Change[], Change[]] = [[], []]
  for (const edit of await changesBetween(repository, base, before)) {
    const present = now.get(edit.path)
    if (present && sameEntry(entryAfter(present), entryAfter(edit))) continue
    if (present && edit.blob && isProvided(present)) plain.push(edit)
    else if (!present || written.has(edit.path)) inDoubt.push(edit)
  }
  if (plain.length > 0) {
    const args = ['restore', `--source=${before}`, '--pathspec-from-file=-', '--pathspec-file-nul']
    await runGit(tree.dir, args, { input: plain.map((edit) => edit.path).join('\0') })
  }
  if (inDoubt.length === 0) return undefined
  await keeper.commit(before, 'Edits as they were before the set-up ran again')
  const files = inDoubt.map((edit) => JSON.stringify(edit.path)).join(', ')
  return (
    `Your edits to ${files} in ${tree.dir} changed while the set-up ran. If that was not your doing, ` +
    `"git restore --source ${before} FILE" brings your version back.`
  )
}
