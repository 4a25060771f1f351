import type { ChangesetView } from '@shared/changesets'
import { actorName } from '@shared/sentences'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { openDialog } from '../../../ui/dialog'
import type { SentComment } from '../../../ui/diff/comments'
import { DiffPane } from '../../../ui/diff/pane'
import { isOpen } from '../open-changesets'
import { ReviewDialog } from './dialogs'

export function commentsOn(changesets: readonly ChangesetView[]): SentComment[] {
  return changesets
    .flatMap(({ reviews = [] }) => reviews)
    .flatMap(({ by, untrusted: { lines = [] } }) => lines.map((comment) => ({ ...comment, by: actorName(by) })))
}

/** A changeset's diff with the comments on its lines. In an open changeset, a click on a line's number begins a comment. */
export function CommentedDiff({ changeset }: { changeset: ChangesetView }): ReactNode {
  const id = changeset.changeset
  const send = (): void => openDialog(<ReviewDialog changeset={changeset} verdict="comment" />)
  return (
    <DiffPane
      subject={id}
      query={useHostQuery('changesets.diff', { changeset: id })}
      empty="It changes nothing."
      sent={commentsOn([changeset])}
      sending={isOpen(changeset) ? { title: 'Send comments', run: send } : undefined}
    />
  )
}
