import type { ChangesetView } from '@shared/changesets'
import { type LineComment, MAX_COMMENT_LENGTH, type Verdict } from '@shared/reviews'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { askHost } from '../../../api/connection'
import { FormDialog } from '../../../ui/dialog'
import { TextArea } from '../../../ui/fields'
import { toast } from '../../../ui/toast'
import { describe, toastOutcome } from '../dialogs'
import { LineRemarks } from './reviews'

const NONE: readonly LineComment[] = []

/** Comments on lines that have not been sent, by changeset and revision. They outlast a look at another view. */
const useAllDrafts = create<Record<string, readonly LineComment[] | undefined>>(() => ({}))

function keyOf({ changeset, revision }: ChangesetView): string {
  return `${changeset} ${revision}`
}

export function useDrafts(
  changeset: ChangesetView,
): [readonly LineComment[], (drafts: readonly LineComment[]) => void] {
  const key = keyOf(changeset)
  const set = (drafts: readonly LineComment[]): void => {
    const { [key]: _replaced, ...others } = useAllDrafts.getState()
    useAllDrafts.setState(drafts.length > 0 ? { ...others, [key]: drafts } : others, true)
  }
  return [useAllDrafts((all) => all[key] ?? NONE), set]
}

export function written(drafts: readonly LineComment[]): LineComment[] {
  return drafts.filter(({ text }) => text.trim() !== '')
}

const WORDS: Record<Verdict, { title: string; action: string; effect: string }> = {
  approve: { title: 'Approve this changeset?', action: 'Approve', effect: 'It lands once its gates have passed.' },
  reject: { title: 'Reject this changeset?', action: 'Reject', effect: 'It will not land, and its agent is told why.' },
  comment: { title: 'Send your comments', action: 'Send', effect: 'It stays as it is.' },
}

export function ReviewDialog({ changeset, verdict }: { changeset: ChangesetView; verdict: Verdict }): ReactNode {
  const { agent, revision } = changeset
  const [comment, setComment] = useState('')
  const [drafts, setDrafts] = useDrafts(changeset)
  const lines = written(drafts)
  const { title, action, effect } = WORDS[verdict]
  const send = async (): Promise<void> => {
    const now = await askHost('changesets.review', {
      changeset: changeset.changeset,
      revision,
      verdict,
      comment,
      lines,
    })
    setDrafts([])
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
