import { type LineComment, MAX_LINE_COMMENTS, type Spot } from '@shared/reviews'
import { toast } from '../toast'
import { keptLists } from './kept-lists'

/** A comment on a line that has not been sent. */
export interface Draft extends LineComment {
  id: string
}

const MOST_SUBJECTS = 500
const drafts = keptLists<Draft>('swarmdeck.drafts', MOST_SUBJECTS)

const overall = keptLists<string>('swarmdeck.overall', MOST_SUBJECTS)

export const useDrafts = drafts.useList

/** The unsent comment on a diff as a whole. */
export function useOverallDraft(subject: string): [string, (text: string) => void] {
  const [text = ''] = overall.useList(subject)
  return [text, (typed) => overall.update(subject, () => (typed === '' ? [] : [typed]))]
}

export function isWritten({ text }: Draft): boolean {
  return text.trim() !== ''
}

export function useWrittenDrafts(subject: string): Draft[] {
  return useDrafts(subject).filter(isWritten)
}

/** Gives the id of the new draft. */
export function beginDraft(subject: string, spot: Spot): string {
  const id = crypto.randomUUID()
  drafts.update(subject, (all) => {
    const written = all.filter(isWritten)
    if (written.length < MAX_LINE_COMMENTS) return [...written, { ...spot, id, text: '' }]
    toast(`At most ${MAX_LINE_COMMENTS} comments go together. Send these first.`, { tone: 'warn' })
    return all
  })
  return id
}

export function writeDraft(subject: string, id: string, text: string): void {
  drafts.update(subject, (all) => all.map((draft) => (draft.id === id ? { ...draft, text } : draft)))
}

/** A draft that was written further while it was being sent is kept. */
export function forgetDrafts(subject: string, gone: readonly Draft[]): void {
  drafts.update(subject, (all) =>
    all.filter((draft) => !gone.some(({ id, text }) => id === draft.id && text === draft.text)),
  )
}
