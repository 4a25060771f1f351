import type { NoteSummary, NoteView } from '@shared/api/knowledge'
import { BadgeCheck, History } from 'lucide-react'
import type { ReactNode } from 'react'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { reveal } from '../../entities/navigation'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { Details, Facts, Scroll } from '../../ui/layout'
import { Callout, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { toast } from '../../ui/toast'

/** A commit made by hand changes a note or its paths with no event. */
export const NOTES_EVERY_MS = 5000

/** Agents write notes, so nothing in a note loads or leads anywhere: an address is shown as text, and so is HTML. */
const INERT: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {href && href !== children && <span className="faint"> ({href})</span>}
    </>
  ),
  img: ({ alt }) => <span className="faint">[image: {alt}]</span>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  // The page has the first two levels.
  h1: 'h3',
  h2: 'h3',
}

function NoteBody({ markdown }: { markdown: string }): ReactNode {
  return (
    <article className="notes-body">
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {markdown}
      </Markdown>
    </article>
  )
}

export function NoteBadges({ note }: { note: NoteSummary }): ReactNode {
  return (
    <>
      {note.problem && <Badge tone="danger">Unreadable</Badge>}
      {note.changed.length > 0 && <Badge tone="warn">Stale</Badge>}
      {note.promoted ? <Badge tone="ok">Promoted</Badge> : <Badge>Draft</Badge>}
    </>
  )
}

function Promote({ note: { id, sha }, onDone }: { note: NoteView; onDone: () => void }): ReactNode {
  const { mutate, isPending } = useHostCommand('notes.promote')
  const promote = (): void =>
    mutate(
      { id, sha },
      {
        onSettled: onDone,
        onSuccess: ({ changeset }) => {
          if (!changeset || changeset.landed) return toast('The note is promoted')
          const action = { label: 'Show why', run: () => reveal('changeset', changeset.changeset) }
          toast('The promotion has not landed', { tone: 'warn', action })
        },
      },
    )
  useCommands('Note', [{ title: 'Promote this note', acts: true, run: promote }])
  return (
    <Button variant="primary" icon={BadgeCheck} acts busy={isPending} onClick={promote}>
      Promote
    </Button>
  )
}

function Note({ note }: { note: NoteView }): ReactNode {
  const { changed, paths, problem } = note
  return (
    <Scroll label="Note">
      {problem && <Callout tone="danger">{problem}</Callout>}
      {changed.length > 0 && (
        <Callout tone="warn" icon={History}>
          This note may be out of date: <span className="mono">{changed.join(', ')}</span>{' '}
          {changed.length === 1 ? 'has' : 'have'} changed since it was written.
        </Callout>
      )}
      <NoteBody markdown={note.body} />
      <div className="notes-facts">
        <Facts
          facts={{
            About: paths.length > 0 && <span className="mono">{paths.join(', ')}</span>,
            Author: note.author,
            Updated: note.updated_at !== undefined && <RelativeTime at={note.updated_at} />,
            File: <span className="mono">{note.file}</span>,
          }}
        />
      </div>
    </Scroll>
  )
}

export function NoteDetails({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useHostQuery('notes.get', { id }, { everyMs: NOTES_EVERY_MS })
  const note = query.data
  const title = <span title={note?.title}>{note?.title ?? id}</span>
  const badges = note && <NoteBadges note={note} />
  const promotable = note && !note.promoted && !note.problem
  const actions = promotable && <Promote note={note} onDone={() => void query.refetch()} />
  return (
    <Details label="Note details" title={title} after={badges} actions={actions} onClose={onClose}>
      <Loaded query={query}>{(loaded) => <Note note={loaded} />}</Loaded>
    </Details>
  )
}
