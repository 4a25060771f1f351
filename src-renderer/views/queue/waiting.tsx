import type { ChangesetView } from '@shared/changesets'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { titleOf } from '../../entities/changeset/open-changesets'
import { ItemLink } from '../../entities/item-link'
import { StatusBadge } from '../../ui/badge'
import { formatCount, visible } from '../../ui/format'
import { Loaded } from '../../ui/states'
import { Duration } from '../../ui/time'

const MOST_ASKED = 1000
const MOST_SHOWN = 12

function Row({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { waiting_for, agent, target_ref, reason, updated_at } = changeset
  const detail = visible(`${agent} · ${target_ref}${reason ? ` · ${reason}` : ''}`)
  return (
    <li className="two-lines queue-row">
      <span className="truncate">
        <ItemLink kind="changeset" id={changeset.changeset}>
          {visible(titleOf(changeset))}
        </ItemLink>
      </span>
      <StatusBadge
        bare
        status={waiting_for === 'checks' || !waiting_for ? 'running' : 'waiting'}
        label={waiting_for ? `Waiting for ${waiting_for}` : 'Landing'}
      />
      <span className="faint truncate" title={detail}>
        {detail}
      </span>
      <span className="faint">
        <Duration from={updated_at} />
      </span>
    </li>
  )
}

/** The changesets on their way to a branch, oldest first. */
export function Waiting(): ReactNode {
  const query = useHostQuery('changesets.list', { statuses: ['queued', 'waiting'], limit: MOST_ASKED })
  return (
    <Loaded query={query}>
      {(all) =>
        all.length === 0 ? (
          <p className="faint">Nothing is waiting to land.</p>
        ) : (
          <ul className="card" aria-label="Waiting">
            {all
              .slice(-MOST_SHOWN)
              .toReversed()
              .map((changeset) => (
                <Row key={changeset.changeset} changeset={changeset} />
              ))}
            {all.length > MOST_SHOWN && (
              <li className="queue-row faint">
                and {all.length === MOST_ASKED && 'at least '}
                {formatCount(all.length - MOST_SHOWN)} more, which the Changesets view lists
              </li>
            )}
          </ul>
        )
      }
    </Loaded>
  )
}
