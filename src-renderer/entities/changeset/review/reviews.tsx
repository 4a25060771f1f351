import type { ChangesetView } from '@shared/changesets'
import type { ReviewedPath, Verdict } from '@shared/reviews'
import { actorName } from '@shared/sentences'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { Named } from '../../../ui/agent-name'
import { StatusBadge } from '../../../ui/badge'
import { LineRemarks } from '../../../ui/diff/comments'
import { formatCount, visible } from '../../../ui/format'
import { Scroll, Section } from '../../../ui/layout'
import { ErrorNote } from '../../../ui/states'
import { RelativeTime } from '../../../ui/time'
import './review.css'

const MOST_PATHS = 200
const DEEDS: Record<Verdict, string> = { approve: 'approved', reject: 'rejected', comment: 'commented' }
const RULES = new Map([
  ['docs_only', 'Only docs'],
  ['whitespace_only', 'Only whitespace'],
  ['comment_only', 'Only comments'],
  ['unowned', 'Has no owner'],
])

function standing({ owners, cleared_by }: ReviewedPath): string {
  if (cleared_by !== undefined) return RULES.get(cleared_by) ?? `Approved by ${actorName(cleared_by)}`
  return owners.length > 0 ? `Needs ${owners.join(', ')} or you` : 'Needs you'
}

/** Whose approval each file has or needs, and what reviewers have said. */
export function Reviews({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { changeset: id, reviews = [] } = changeset
  const { data = [], error } = useHostQuery('changesets.reviewed', { changeset: id })
  const paths = data.toSorted((a, b) => Number(a.cleared_by !== undefined) - Number(b.cleared_by !== undefined))
  return (
    <Scroll label="Review">
      {error && <ErrorNote error={error} />}
      {paths.length > 0 && (
        <Section title="Files">
          <ul className="card review-list" aria-label="Files in review">
            {paths.slice(0, MOST_PATHS).map((one) => (
              <li key={one.path} className="row">
                <span className="grow mono truncate">{visible(one.path)}</span>
                <StatusBadge
                  bare
                  status={one.cleared_by ? 'approved' : 'waiting'}
                  label={<Named text={standing(one)} />}
                />
              </li>
            ))}
            {paths.length > MOST_PATHS && <li className="faint">and {formatCount(paths.length - MOST_PATHS)} more</li>}
          </ul>
        </Section>
      )}
      {reviews.length > 0 && (
        <Section title="Reviews">
          <ul className="card review-list" aria-label="Reviews">
            {reviews.map(({ by, verdict, revision, at, untrusted }) => (
              <li key={`${by} ${at}`}>
                <p className="faint">
                  <Named text={actorName(by)} /> {DEEDS[verdict]}
                  {revision !== changeset.revision && `${verdict === 'comment' ? ' on' : ''} an earlier version`} ·{' '}
                  <RelativeTime at={at} />
                </p>
                {untrusted.comment && <p className="prose">{visible(untrusted.comment)}</p>}
                <LineRemarks lines={untrusted.lines} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </Scroll>
  )
}
