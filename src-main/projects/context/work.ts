import type { Notice } from '@shared/notices'
import type { Coordination } from '../../coordination/coordination'
import { type Duplicate, duplicatesOf } from '../../coordination/overlaps/live-overlaps'
import { noticeOf, type Overlap } from '../../coordination/overlaps/overlap'
import type { Session } from '../../coordination/sessions/session'

/** What a pack is about. With a session and nothing else, that session's own task and paths. */
export interface Subject {
  agent: string
  session: Session | undefined
  task?: string
  /** Clean workspace paths. */
  paths?: readonly string[]
  /** The pack only comes along with another answer, which does not wait for the searches of a large repository. */
  isUnasked?: boolean
}

function duplicatesFor({ sessions }: Coordination, subject: Subject, paths: readonly string[]): Duplicate[] {
  const { agent, session, task } = subject
  if (task === undefined) return session ? duplicatesOf(sessions.index, session) : []
  const similar = sessions.index.similarTo({ agent, task, paths: [...paths], claims: [] })
  return similar.map((other) => ({ session: other, by: 'similar' }))
}

/**
 * Other live work on `paths`, the most urgent first, and then work met only on `related`. Only the notices about a
 * session's own task and paths can count as shown.
 */
export async function otherWork(
  coordination: Coordination,
  subject: Subject,
  paths: readonly string[],
  related: readonly string[],
): Promise<Notice[]> {
  const { overlaps, notices } = coordination
  const { session } = subject
  const own = subject.task === undefined && subject.paths === undefined ? session : undefined
  const direct: Overlap[] = own
    ? await overlaps.withLiveWork(own, own.noticeLevel === 'near')
    : overlaps.onPaths(session, paths, { duplicates: duplicatesFor(coordination, subject, paths) })
  const met = new Set(direct.map((overlap) => overlap.subject))
  const further = overlaps.onPaths(session, related).filter((overlap) => !met.has(overlap.subject))
  return [
    ...(own ? notices.describe(own, direct) : direct.map((overlap) => noticeOf(overlap))),
    ...further.map((overlap): Notice => ({ ...noticeOf(overlap), stops: false, via: 'related' })),
  ]
}
