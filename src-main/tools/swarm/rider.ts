import type { Coordination } from '../../coordination/coordination'
import type { NoticeRider } from '../tool'

/** Notices ride on every result, whichever tool gave it. */
export function noticeRider({ sessions, notices }: Coordination): NoticeRider {
  return (caller, { cause }, answer) => {
    const session = answer?.session === undefined ? sessions.optional(caller) : sessions.find(answer.session)
    if (session && !caller.replay) sessions.touch(session)
    const { carried = [], mustTell = [] } = answer ?? {}
    return notices.forResult({ agent: caller.agent, session, cause, carried, mustTell })
  }
}
