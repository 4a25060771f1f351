import type { ChangesetView } from '@shared/changesets'
import { OPERATOR } from '@shared/events'
import { actorName } from '@shared/sentences'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { openDialog } from '../../../ui/dialog'
import type { SentComment } from '../../../ui/diff/comments'
import { DiffPane } from '../../../ui/diff/pane'
import { PatchView } from '../../../ui/diff/view'
import { Scroll } from '../../../ui/layout'
import { ReviewDialog } from './dialogs'
import { subjectOf } from './unsent'

/** A review that later rounds have kept counts once. */
export function commentsOn(changesets: readonly ChangesetView[]): SentComment[] {
  const reviews = new Map(changesets.flatMap((one) => one.reviews ?? []).map((one) => [`${one.by} ${one.at}`, one]))
  return [...reviews.values()].flatMap(({ by, untrusted: { lines = [] } }) =>
    lines.map((comment) => ({ ...comment, by: by === OPERATOR ? 'You' : actorName(by) })),
  )
}

/** A changeset's diff with the comments on its lines. A click on a line's number begins a comment. */
export function CommentedDiff({ changeset }: { changeset: ChangesetView }): ReactNode {
  const subject = subjectOf(changeset)
  const send = (): void => openDialog(<ReviewDialog changeset={changeset} subject={subject} verdict="comment" />)
  return (
    <DiffPane
      subject={subject}
      query={useHostQuery('changesets.diff', { changeset: changeset.changeset })}
      empty="It changes nothing."
      sent={commentsOn([changeset])}
      sending={changeset.agent === OPERATOR ? undefined : { title: 'Send comments', run: send }}
    />
  )
}

export function SinceReview({ changeset: { changeset } }: { changeset: ChangesetView }): ReactNode {
  const query = useHostQuery('changesets.since_review', { changeset })
  return (
    <Scroll label="Changes since the last review">
      <PatchView query={query} empty="Nothing has changed since the last review." />
    </Scroll>
  )
}
