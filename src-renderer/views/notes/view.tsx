import type { NoteSummary } from '@shared/api/knowledge'
import { BookOpen, Search } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { useSelected } from '../../entities/navigation'
import { Named } from '../../ui/agent-name'
import { useCommands } from '../../ui/commands'
import { Segmented, TextField } from '../../ui/fields'
import { plural } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { NoteBadges, NoteDetails, NOTES_EVERY_MS } from './note-details'
import './notes.css'

const KINDS = { all: 'All', drafts: 'Drafts', promoted: 'Promoted' }

function NoteRow({ note }: { note: NoteSummary }): ReactNode {
  return (
    <>
      <div className="grow notes-row">
        <span className="truncate">{note.title}</span>
        <span className="truncate faint">
          <Named text={note.author ?? 'Written by hand'} />
          {note.updated_at !== undefined && (
            <>
              {' · '}
              <RelativeTime at={note.updated_at} />
            </>
          )}
          {note.paths.length > 0 && ` · ${note.paths.join(', ')}`}
        </span>
      </div>
      <NoteBadges note={note} />
    </>
  )
}

function NoNotes({ project, filtered }: { project: string | undefined; filtered: boolean }): ReactNode {
  if (project === undefined)
    return (
      <EmptyState icon={BookOpen} title="No project holds notes yet">
        Agents can leave Markdown notes in git for whoever touches the same files next. Put <code>knowledge: "."</code>,
        or a project's name, in swarmdeck.yaml, and trust the file.
      </EmptyState>
    )
  return filtered ? (
    <EmptyState icon={Search} title="No note matches">
      Try fewer words, or show all notes.
    </EmptyState>
  ) : (
    <EmptyState icon={BookOpen} title="No notes yet">
      Ask an agent to write down what it learned with <code>knowledge_ingest</code>, or commit a Markdown file to{' '}
      <code>notes/</code> in {project === '.' ? 'this repository' : project}.
    </EmptyState>
  )
}

export function Notes(): ReactNode {
  const [query, setQuery] = useState('')
  const [kind, setKind] = useState<keyof typeof KINDS>('all')
  const [selected, select] = useSelected('note')
  const field = useRef<HTMLInputElement>(null)
  const promoted = kind === 'all' ? undefined : kind === 'promoted'
  const found = useHostQuery('notes.search', { query, promoted }, { keepPrevious: true, everyMs: NOTES_EVERY_MS })
  useCommands('Notes', [{ title: 'Search notes', keys: '/', run: () => field.current?.focus() }])
  const toolbar = found.data?.project !== undefined && (
    <>
      <TextField
        ref={field}
        className="notes-search"
        label="Search notes"
        hideLabel
        icon={Search}
        placeholder="Search titles, text and paths"
        value={query}
        onChange={setQuery}
      />
      <Segmented label="Show" value={kind} options={KINDS} onChange={setKind} />
    </>
  )
  const { notes: shown = [], total = 0 } = found.data ?? {}
  const count = plural(total, 'note')
  const footer =
    total > 0 && (shown.length < total ? `The first ${shown.length} of ${count}. Search to find the rest.` : count)
  return (
    <Page title="Notes" toolbar={toolbar} footer={footer}>
      <Loaded query={found}>
        {({ project, notes }) => (
          <Split
            id="notes"
            detailsPercent={58}
            list={
              <List
                label="Notes"
                items={notes}
                keyOf={(note) => note.id}
                rowHeight={52}
                selected={selected}
                onSelect={select}
                empty={<NoNotes project={project} filtered={query.trim() !== '' || kind !== 'all'} />}
              >
                {(note) => <NoteRow note={note} />}
              </List>
            }
            details={selected && <NoteDetails key={selected} id={selected} onClose={() => select(undefined)} />}
          />
        )}
      </Loaded>
    </Page>
  )
}
