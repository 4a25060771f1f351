import type { ChangesetView } from '@shared/changesets'
import { MAX_COMMENT_LENGTH, type Verdict } from '@shared/reviews'
import type { ReactNode } from 'react'
import { askHost } from '../../../api/connection'
import { FormDialog } from '../../../ui/dialog'
import { LineRemarks } from '../../../ui/diff/comments'
import { forgetDrafts, useOverallDraft, useWrittenDrafts } from '../../../ui/diff/drafts'
import { TextArea } from '../../../ui/fields'
import { toast } from '../../../ui/toast'
import { describe, followOutcome } from '../dialogs'
import { isOpen } from '../open-changesets'
import type { Reviewed } from './unsent'

const WORDS: Record<Verdict, { title: string; action: string }> = {
  approve: { title: 'Approve this changeset?', action: 'Approve' },
  reject: { title: 'Reject this changeset?', action: 'Reject' },
  comment: { title: 'Send your comments', action: 'Send' },
}

function effectOf(verdict: Verdict, changeset: ChangesetView): string {
  if (verdict === 'reject') return 'It will not land, and its agent is told why.'
  if (verdict === 'approve') return changeset.checks ? 'Its gates have passed.' : 'It lands once any gates have passed.'
  return isOpen(changeset) ? 'Its agent may send a new version, which keeps your comments.' : 'It stays as it is.'
}

export function ReviewDialog({ changeset, subject, verdict }: Reviewed & { verdict: Verdict }): ReactNode {
  const { agent, revision } = changeset
  const [comment, setComment] = useOverallDraft(subject)
  const lines = useWrittenDrafts(subject)
  const send = async (): Promise<void> => {
    const review = { changeset: changeset.changeset, revision, verdict, comment, lines, wait: false }
    const now = await askHost('changesets.review', review)
    forgetDrafts(subject, lines)
    setComment('')
    if (verdict === 'comment') toast(`${agent} gets your comments with its next call`)
    else followOutcome(now)
  }
  return (
    <FormDialog
      {...WORDS[verdict]}
      description={`${describe(changeset)}. ${effectOf(verdict, changeset)}`}
      danger={verdict === 'reject'}
      disabled={verdict === 'comment' && lines.length === 0 && comment.trim() === ''}
      onSubmit={send}
    >
      <LineRemarks lines={lines} />
      <TextArea
        label={`Comment for ${agent} (optional)`}
        maxLength={MAX_COMMENT_LENGTH}
        value={comment}
        onChange={setComment}
      />
    </FormDialog>
  )
}
