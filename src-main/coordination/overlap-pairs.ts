import type { OverlapPair, OverlapSide, SidePath } from '@shared/api/overlaps'
import { rankOf } from '@shared/notices'
import type { Coordination } from './coordination'
import { type Session, titleOf } from './sessions/session'
import { noticeOf, type Overlap } from './overlaps/overlap'

function meetsOf({ reasons }: Overlap): SidePath[] {
  return reasons
    .flatMap(({ path, otherPath, level, lines, name, changedBy }) =>
      path === undefined ? [] : [{ path, other_path: otherPath ?? path, level, lines, name, changed_by: changedBy }],
    )
    .toSorted((a, b) => rankOf(b.level) - rankOf(a.level))
}

/** The overlaps between live sessions as the operator sees them: each pair once, highest level first. */
export async function overlapPairs(
  { sessions, overlaps, seen }: Coordination,
  near: boolean,
  limit: number,
): Promise<{ pairs: OverlapPair[]; truncated: boolean }> {
  const found = new Map<string, { me: Session; overlap: Overlap }[]>()
  for (const me of Array.from(sessions.live())) {
    for (const overlap of await overlaps.withLiveWork(me, near)) {
      if (overlap.about.session === undefined) continue
      const key = [me.id, overlap.about.session].toSorted().join()
      found.set(key, [...(found.get(key) ?? []), { me, overlap }])
    }
  }
  const side = ({ me, overlap }: { me: Session; overlap: Overlap }): OverlapSide => {
    const { level, lines, untrusted } = noticeOf(overlap)
    const paths = [untrusted.path, ...overlap.reasons.map((reason) => reason.path)].filter((path) => path !== undefined)
    const told = seen.lastTold(me, overlap.subject)
    const about = { session: me.id, agent: me.agent, title: titleOf(me.task) }
    return { ...about, level, paths: [...new Set(paths)], meets: meetsOf(overlap), lines, told }
  }
  const ranked = [...found.values()]
    .flatMap(([a, b]) => {
      if (!a || !b) return []
      const [first, second] = [noticeOf(a.overlap), noticeOf(b.overlap)]
      const { level, by, untrusted } = rankOf(first.level) >= rankOf(second.level) ? first : second
      return [{ level, by, task_key: untrusted.task_key, a, b }]
    })
    .toSorted((a, b) => rankOf(b.level) - rankOf(a.level))
  const pairs = ranked.slice(0, limit).map(({ a, b, ...pair }): OverlapPair => ({ ...pair, sides: [side(a), side(b)] }))
  return { pairs, truncated: ranked.length > limit }
}
