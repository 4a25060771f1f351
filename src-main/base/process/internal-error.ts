import { codeOf, type ErrorInfo, Failure, messageOf } from '@shared/failure'
import { newId } from '@shared/ids'
import type { Log } from './log'

/** What a caller is told. A surprise goes to the log, and the caller gets the id to find it by. */
export function explain(error: unknown, during: string, log: Log): ErrorInfo {
  if (error instanceof Failure) return error.info()
  const id = newId('err')
  log.error(`${id} in ${during}`, error)
  if (codeOf(error) === 'ENOSPC') {
    const message = `${during} failed because the disk is full: ${messageOf(error)}`
    return { code: 'disk_full', message, hint: 'Free some space, then try again.' }
  }
  return {
    code: 'internal',
    message: `${during} failed inside Swarmdeck (error ${id}).`,
    hint: `The operator finds the details under ${id} in the host's log.`,
  }
}
