import type { OverlapPair, SidePath } from '@shared/api/overlaps'
import { actorName, lineRanges } from '@shared/sentences'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { LevelBadge } from '../../entities/notice/notice-line'
import { Named } from '../../ui/agent-name'
import { formatCount, visible } from '../../ui/format'
import { meetsOf } from './pair'

const MOST_LISTED = 20

function Meeting({ pair: { sides }, path }: { pair: OverlapPair; path: string }): ReactNode {
  const { data } = useHostQuery('overlaps.meeting', { sessions: [sides[0].session, sides[1].session], path })
  if (!data?.length) return null
  return (
    <span className="truncate" title={visible(data.join(', '))}>
      in <code>{visible(data.join(', '))}</code>
    </span>
  )
}

function SharedFile({ pair, meets }: { pair: OverlapPair; meets: SidePath }): ReactNode {
  const { path, other_path, level, name } = meets
  const paths = visible(path === other_path ? path : `${path} and ${other_path}`)
  const places = pair.sides.flatMap((side) => {
    const lines = meetsOf(side).find((one) => one.path === path && one.level === 'conflict')?.lines
    return level === 'conflict' && lines?.length ? [`${actorName(side.agent)}: ${lineRanges(lines)}`] : []
  })
  return (
    <li className="row place">
      <LevelBadge bare level={level} />
      <span className="mono truncate" title={paths}>
        {paths}
      </span>
      {name ? <code>{visible(name)}</code> : path === other_path && <Meeting pair={pair} path={path} />}
      <span className="faint grow truncate">
        <Named text={places.join('; ')} />
      </span>
    </li>
  )
}

/** Each path in which a pair's work meets, at its own level. */
export function SharedFiles({ pair }: { pair: OverlapPair }): ReactNode {
  // The holder of a claim meets only `same_file`.
  const meets = meetsOf(pair.sides.find(({ level }) => level === pair.level) ?? pair.sides[0])
  if (meets.length === 0) return null
  return (
    <ul className="card" aria-label="Where they meet">
      {meets.slice(0, MOST_LISTED).map((one) => (
        <SharedFile key={JSON.stringify([one.level, one.path, one.other_path, one.name])} pair={pair} meets={one} />
      ))}
      {meets.length > MOST_LISTED && (
        <li className="row place faint">and {formatCount(meets.length - MOST_LISTED)} more</li>
      )}
    </ul>
  )
}
