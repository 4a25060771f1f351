import { type OverlapSide, pairId } from '@shared/api/overlaps'
import type { Notice } from '@shared/notices'
import { actorName, firstAndRest } from '@shared/sentences'
import type { TaskStory } from '@shared/tasks'
import { Blend } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { Named } from '../../../ui/agent-name'
import { visible } from '../../../ui/format'
import { Scroll, Section } from '../../../ui/layout'
import { EmptyState } from '../../../ui/states'
import { ItemLink } from '../../item-link'
import { LevelBadge, NoticeList } from '../../notice/notice-line'

interface Overlap {
  id: string
  level: Notice['level']
  other: OverlapSide
}

const MOST_ASKED = 5000

export function useOverlaps({ sessions }: TaskStory): Overlap[] {
  const live = sessions.filter(({ ended_at }) => ended_at === undefined).map(({ session }) => session)
  const { data } = useHostQuery('overlaps.list', { limit: MOST_ASKED }, { enabled: live.length > 0 })
  return (data?.pairs ?? []).flatMap(({ level, sides }) => {
    const [other, ...rest] = sides.filter(({ session }) => !live.includes(session))
    return other && rest.length === 0 ? [{ id: pairId(sides.map(({ session }) => session)), level, other }] : []
  })
}

function OverlapLine({ overlap: { id, level, other } }: { overlap: Overlap }): ReactNode {
  return (
    <li className="notice-line">
      <LevelBadge bare level={level} />
      <div className="grow">
        <p className="truncate">
          <Named text={`${actorName(other.agent)}: ${other.title}`} />
        </p>
        <p className="faint mono truncate">{visible(firstAndRest(other.paths))}</p>
      </div>
      <ItemLink kind="overlap" id={id} text="Compare" />
    </li>
  )
}

/** The other work that the task meets now, and what its latest agent was told. */
export function TaskOverlaps({ story: { session }, overlaps }: { story: TaskStory; overlaps: Overlap[] }): ReactNode {
  const { data = [] } = useHostQuery('sessions.told', { session: session ?? '' }, { enabled: session !== undefined })
  const told = data.map(({ notice }) => notice).filter(({ level }) => level !== 'message')
  if (overlaps.length + told.length === 0) return <EmptyState icon={Blend} title="It overlaps with no other work" />
  return (
    <Scroll label="Overlaps">
      {overlaps.length > 0 && (
        <Section title="Now">
          <ul className="card" aria-label="Overlaps now">
            {overlaps.map((overlap) => (
              <OverlapLine key={overlap.id} overlap={overlap} />
            ))}
          </ul>
        </Section>
      )}
      {told.length > 0 && (
        <Section title="What its agent was told">
          <NoticeList label="What its agent was told" notices={told} />
        </Section>
      )}
    </Scroll>
  )
}
