import path from 'node:path'
import { withoutCredentials } from '@shared/credentials'
import { Failure } from '@shared/failure'
import { withoutTokens } from '@shared/token-shape'
import { statIfPresent } from '../git/files'
import { commonDirOf, gitDirOf } from '../git/repository'
import { type GitResult, runGit } from '../git/run'
import { secretVariables } from '../process/spawn'
import type { Project } from '../workspace/project'

export const AUTH_FAILED = 'auth_failed'
const MAX_WORDS_LENGTH = 2000

const REFUSED_CREDENTIALS =
  /returned error: 40[13]|HTTP (code = )?40[13]|Authentication failed|could not read (Username|Password)|Permission denied(, please| \()|Permission to .* denied|Host key verification failed|Access denied|Authorization error/im
const NOT_REACHED =
  /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed|timed out)|timed out|unreachable|No route to host|Empty reply|hung up unexpectedly|unexpected disconnect|returned error: 5\d\d|RPC failed/i

/** The remote would not take a push for what it holds or where it goes, and not for a lock or a race. */
export class PushDeclined extends Failure {}

function shortWords(words: string): string {
  return withoutTokens(withoutCredentials(words)).trim().slice(-MAX_WORDS_LENGTH)
}

/** Why git could not talk to a remote, from its own words, with what to do. */
export function remoteFailure(project: string, remote: string, words: string): Failure {
  const subject = `The remote "${remote}"${project === '.' ? '' : ` of project "${project}"`}`
  const said = shortWords(words)
  if (REFUSED_CREDENTIALS.test(words)) {
    const hint = `The operator must sign in again or add the SSH key, until git can fetch from "${remote}" and push to it. It is not tried again until meta_sync, or Sync now in the window.`
    return new Failure(AUTH_FAILED, `${subject} refused the credentials: ${said}`, { hint })
  }
  if (NOT_REACHED.test(words)) {
    const hint =
      'This machine may be offline. Reads go on with what was last fetched. Try again when the remote answers.'
    return new Failure('remote_unreachable', `${subject} cannot be reached: ${said}`, { hint })
  }
  return new Failure('sync_failed', `${subject} could not be used: ${said}`)
}

// Time for a large first fetch. A connection that stalls is given up much sooner.
const TRANSFER_MS = 10 * 60_000
const FETCH_SILENCE_MS = 30_000
// The remote's hooks run in silence.
const PUSH_SILENCE_MS = 60_000
const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Uploading LFS) objects|Resolving deltas|Delta compression|Total \d).*[\r\n]*/gm
const CONFIG = [
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=30',
  'core.fsync=all',
  'maintenance.auto=false',
  // Kept as a pack, what arrives is synced to disk once and not for each object, and large objects show progress.
  'fetch.unpackLimit=1',
]
// Nobody is there to answer a prompt, and one in a window would come out of nowhere.
const NO_PROMPTS = { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' }
const ENVIRONMENT = { ...NO_PROMPTS, GIT_LFS_FORCE_PROGRESS: '1' }
const LOST_RACE =
  /fetch first|non-fast-forward|stale info|failed to (update|lock)|cannot lock ref|incorrect old value|already exists/

export interface Transfer {
  project: Project
  remote: string
  signal: AbortSignal
}

/** The local ref that stands for a branch: with a remote, the copy of the remote's. */
export function trackingRef({ remote, ref }: { remote?: string; ref: string }): string {
  return remote === undefined ? ref : ref.replace(/^refs\/heads\//, () => `refs/remotes/${remote}/`)
}

/** Git is asked for its progress, so that a transfer that is slow can be told from one that hangs. */
async function talk(transfer: Transfer, args: string[], silenceMs: number): Promise<GitResult> {
  const { project, remote, signal } = transfer
  const limit = new AbortController()
  const end = (): void => limit.abort(remoteFailure(project.name, remote, 'It timed out, or the host is stopping.'))
  const overall = setTimeout(end, TRANSFER_MS)
  const silence = setTimeout(end, silenceMs)
  signal.addEventListener('abort', end)
  if (signal.aborted) end()
  try {
    // The user's credential helper may need the forge's token.
    const env = { ...secretVariables(), ...ENVIRONMENT }
    const options = { config: CONFIG, env, expect: [1, 2, 128], signal: limit.signal }
    const result = await runGit(project.dir, args, { ...options, onOutput: () => silence.refresh() })
    return { ...result, stderr: result.stderr.replace(PROGRESS, '') }
  } finally {
    clearTimeout(overall)
    clearTimeout(silence)
    signal.removeEventListener('abort', end)
  }
}

/** Brings every branch of the remote to `refs/remotes/`, and touches nothing else. */
export async function fetchBranches(transfer: Transfer): Promise<void> {
  const { project, remote } = transfer
  const options = [
    '--progress',
    '--prune',
    '--no-tags',
    '--no-prune-tags',
    '--no-recurse-submodules',
    '--no-write-fetch-head',
  ]
  const args = ['fetch', ...options, '--refmap=', '--', remote, `+refs/heads/*:refs/remotes/${remote}/*`]
  let result = await talk(transfer, args, FETCH_SILENCE_MS)
  // A push or the user's own fetch moved one of these refs at the same moment.
  if (result.exitCode !== 0 && /cannot lock ref|unable to update local ref/.test(result.stderr))
    result = await talk(transfer, args, FETCH_SILENCE_MS)
  if (result.exitCode !== 0) throw remoteFailure(project.name, remote, result.stderr)
}

/**
 * Fast-forward only. If another push seems to have come first, it resolves to the refusal instead of throwing it.
 * After any error but `push_rejected`, the commit may have arrived.
 */
export async function pushCommit(transfer: Transfer, commit: string, ref: string): Promise<Failure | undefined> {
  const { project, remote } = transfer
  // Git LFS sends its objects from a hook, and the host's git runs none.
  if (statIfPresent(path.join(commonDirOf(gitDirOf(project.dir)), 'lfs', 'objects'))) {
    const sent = await talk(transfer, ['lfs', 'push', remote, commit], PUSH_SILENCE_MS)
    if (sent.exitCode !== 0) throw remoteFailure(project.name, remote, sent.stderr)
  }
  const options = ['--porcelain', '--progress', '--no-follow-tags', '--recurse-submodules=no']
  const { exitCode, stdout, stderr } = await talk(
    transfer,
    ['push', ...options, '--', remote, `${commit}:${ref}`],
    PUSH_SILENCE_MS,
  )
  const [, flag, summary = ''] = /^(.)\t[^\t]*\t(.*)$/m.exec(stdout.toString()) ?? []
  if (exitCode === 0 && flag !== '!') return undefined
  if (flag !== '!' || summary.includes('[remote failure]')) throw remoteFailure(project.name, remote, stderr)
  const words = shortWords(`${stderr.replace(/^(error: failed to push|hint:).*\n?/gm, '')}${summary}`)
  const message = `The remote "${remote}" refused the push to ${ref}: ${words}`
  const hint =
    'The changeset is kept. Mend what the remote names. If the branch is protected, the operator can lift that, or land on another branch.'
  if (LOST_RACE.test(summary)) return new Failure('push_rejected', message, { hint })
  throw new PushDeclined('push_rejected', message, { hint })
}
