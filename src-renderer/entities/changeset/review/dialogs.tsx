import type { ChangesetView } from '@shared/changesets'
import { MAX_COMMENT_LENGTH, type Verdict } from '@shared/reviews'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../../api/connection'
import { FormDialog } from '../../../ui/dialog'
import { LineRemarks } from '../../../ui/diff/comments'
import { forgetDrafts, useWrittenDrafts } from '../../../ui/diff/drafts'
import { TextArea } from '../../../ui/fields'
import { toast } from '../../../ui/toast'
import { describe, toastOutcome } from '../dialogs'

const WORDS: Record<Verdict, { title: string; action: string; effect: string }> = {
  approve: { title: 'Approve this changeset?', action: 'Approve', effect: 'It lands once its gates have passed.' },
  reject: { title: 'Reject this changeset?', action: 'Reject', effect: 'It will not land, and its agent is told why.' },
  comment: { title: 'Send your comments', action: 'Send', effect: 'It stays as it is.' },
}

export function ReviewDialog({ changeset, verdict }: { changeset: ChangesetView; verdict: Verdict }): ReactNode {
  const { agent, revision } = changeset
  const [comment, setComment] = useState('')
  const lines = useWrittenDrafts(changeset.changeset)
  const { title, action, effect } = WORDS[verdict]
  const send = async (): Promise<void> => {
    const now = await askHost('changesets.review', {
      changeset: changeset.changeset,
      revision,
      verdict,
      comment,
      lines,
    })
    forgetDrafts(changeset.changeset, lines)
    if (verdict === 'comment') toast(`${agent} gets your comments with its next call`)
    else toastOutcome(now)
  }
  return (
    <FormDialog
      title={title}
      description={`${describe(changeset)}. ${effect}`}
      action={action}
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
