import { type ReactNode, useCallback, useState } from 'react'
import { DraftBox, type SentComment, SentRemark } from './comments'
import { beginDraft, type Draft, isWritten, useDrafts } from './drafts'
import type { LineNote } from './lines'
import type { PatchFile, PatchLine } from './patch'
import { followed, placeOf, spotOf } from './spots'

interface Comments {
  /** By path. */
  notes: ReadonlyMap<string, LineNote[]>
  /** The drafts whose files are no longer in the diff. */
  strays: ReactNode[]
  unsent: Draft[]
  begin: (path: string, line: PatchLine) => void
}

/** Puts sent comments and drafts on their lines. A sent comment whose line has changed is left out; a draft never is. */
export function useComments(
  subject: string,
  files: readonly PatchFile[],
  sent: readonly SentComment[],
  send: (drafts: Draft[]) => void,
): Comments {
  const drafts = useDrafts(subject).map((draft) => followed(files, draft))
  const unsent = drafts.filter(isWritten)
  const [writing, setWriting] = useState<string>()
  const begin = useCallback(
    (path: string, line: PatchLine) => setWriting(beginDraft(subject, spotOf(path, line))),
    [subject],
  )

  const notes = new Map<string, LineNote[]>()
  const strays: ReactNode[] = []
  const add = (path: string, note: LineNote): void => void notes.set(path, [...(notes.get(path) ?? []), note])
  for (const [index, comment] of sent.entries()) {
    const place = placeOf(files, comment)
    if (place && !place.outdated)
      add(comment.path, { key: `sent ${index}`, line: place.line, content: <SentRemark comment={comment} /> })
  }
  for (const draft of drafts) {
    const place = placeOf(files, draft)
    const content = (
      <DraftBox
        key={draft.id}
        subject={subject}
        draft={draft}
        outdated={place?.outdated ?? true}
        writing={writing === draft.id}
        onWriting={setWriting}
        onSend={() => send(unsent)}
      />
    )
    if (place) add(draft.path, { key: draft.id, line: place.line, content })
    else strays.push(content)
  }
  return { notes, strays, unsent, begin }
}
