import type { Coordination } from '../../../coordination/coordination'
import type { Session } from '../../../coordination/sessions/session'
import type { NoticeRider } from '../tool'

/** Notices ride on every result, whichever tool gave it. */
export function noticeRider({ sessions, notices }: Coordination): NoticeRider {
  return (caller, { cause }, answer) => {
    const { session: id, carried = [], mustTell = [], passed = [] } = answer ?? {}
    // An ended session hears nothing new, so it is read from the store only to note what stopped its changeset.
    const named = (one: string): Session | undefined =>
      mustTell.length > 0 ? sessions.find(one) : sessions.findLive(one)
    const session = id === undefined ? sessions.optional(caller) : named(id)
    if (session && !caller.replay) sessions.touch(session, caller.connection)
    return notices.forResult({ agent: caller.agent, session, cause, carried, mustTell, passed })
  }
}
