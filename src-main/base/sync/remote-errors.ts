import { withoutCredentials } from '@shared/credentials'
import { Failure } from '@shared/failure'

export const AUTH_FAILED = 'auth_failed'
const MAX_WORDS_LENGTH = 2000

const REFUSED_CREDENTIALS =
  /returned error: 40[13]|HTTP (code = )?40[13]|Authentication failed|could not read (Username|Password)|Permission denied(, please| \()|Permission to .* denied|Host key verification failed|Access denied|Authorization error/im
const NOT_REACHED =
  /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed|timed out)|timed out|unreachable|No route to host|Empty reply|hung up unexpectedly|unexpected disconnect|returned error: 5\d\d|RPC failed/i

/** The remote would not take a push for what it holds or where it goes, and not for a lock or a race. */
export class PushDeclined extends Failure {}

export function shortWords(words: string): string {
  return withoutCredentials(words).trim().slice(-MAX_WORDS_LENGTH)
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
