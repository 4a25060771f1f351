import type { ChangesetView } from '@shared/changesets'
import type { ReactNode } from 'react'
import { askHost } from '../../../api/connection'
import { LineRemarks } from '../../../ui/diff/comments'
import { forgetDrafts, useWrittenDrafts } from '../../../ui/diff/drafts'
import { Section } from '../../../ui/layout'
import { toastError } from '../../../ui/toast'

/** A changeset, and the diff on which the operator writes comments about it. */
export interface Reviewed {
  changeset: ChangesetView
  subject: string
}

/** All rounds share their drafts and "viewed" marks, so a new version takes none away. */
export function subjectOf({ changeset, first_round }: ChangesetView): string {
  return first_round ?? changeset
}

/** For a decision that is no review: shows the comments that have not been sent, and sends them after it. */
export function useUnsent({ changeset, subject }: Reviewed): { note: ReactNode; send: () => Promise<void> } {
  const lines = useWrittenDrafts(subject)
  const note = lines.length > 0 && (
    <Section title={`Your comments go to ${changeset.agent} too`}>
      <LineRemarks lines={lines} />
    </Section>
  )
  const send = async (): Promise<void> => {
    if (lines.length === 0) return
    await askHost('changesets.review', { changeset: changeset.changeset, verdict: 'comment', lines }).then(
      () => forgetDrafts(subject, lines),
      toastError,
    )
  }
  return { note, send }
}
