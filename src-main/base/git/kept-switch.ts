import { randomUUID } from 'node:crypto'
import { type Objection, REFUSAL, switchFiles } from './checkout-files'
import type { Repository } from './repository'
import { gitFailed } from './run'

// No file name in git's words can pass for this.
const OVER = randomUUID()
const STATUS = /exit status (\d+) $/
// Git tells an alias where the repository is. Each move must find it anew, as another may have taken the folder's place.
const FORGET = 'unset GIT_DIR GIT_WORK_TREE'
const READ_TREE = 'git -C "$PWD" read-tree -m -u --no-recurse-submodules "$from" "$to" </dev/null 2>&1'
const LOOP = `alias.swarmdeck-switch=!${FORGET}; while read -r from to; do ${READ_TREE}; echo "exit status $? ${OVER}"; done`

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
  const { git, said } = await gits.ask(command, `${from} ${to}\n`, OVER)
  gits.keep(command, git)
  const [status, words] = [STATUS.exec(said)?.[1], said.replace(STATUS, '')]
  if (status === '0') return undefined
  // Git has touched nothing, and may only need its index refreshed.
  if (status === '128' && REFUSAL.test(words)) return switchFiles(dir, from, to)
  throw gitFailed(dir, 'read-tree', words, Number(status))
}
