import { type Objection, REFUSAL, switchFiles } from './checkout-files'
import type { Repository } from './repository'
import { gitFailed } from './run'

const OVER = 'swarmdeck: read-tree is over'
// `-C` finds the folder anew each time, as a git of its own would.
const READ_TREE = 'git -C "$PWD" read-tree -m -u --no-recurse-submodules "$from" "$to" </dev/null 2>&1'
const LOOP = `alias.swarmdeck-switch=!while read -r from to; do ${READ_TREE}; printf '\\n%s\\n' $? '${OVER}'; done`

/**
 * `switchFiles` for a checkout that moves with every batch. On Linux, Node starts a process by a fork, after which
 * the host faults in each page that it writes to. So there a kept shell starts git.
 */
export async function switchCheckout(
  { gits }: Repository,
  dir: string,
  from: string,
  to: string,
): Promise<Objection | undefined> {
  if (process.platform !== 'linux') return switchFiles(dir, from, to)
  // A second try would take the files that the first has written for the user's edits.
  const command = { dir, args: ['swarmdeck-switch'], config: [LOOP], isOneTry: true }
  const { git, lines } = await gits.ask(command, `${from} ${to}\n`, OVER)
  gits.keep(command, git)
  const [status, words] = [lines.at(-2), lines.slice(0, -2).join('\n')]
  if (status === '0') return undefined
  // Git has touched nothing, and may only need its index refreshed.
  if (status === '128' && REFUSAL.test(words)) return switchFiles(dir, from, to)
  throw gitFailed(dir, 'read-tree', words, Number(status))
}
