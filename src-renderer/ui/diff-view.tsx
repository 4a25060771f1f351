import type { Patch } from '@shared/api/swarm'
import type { UseQueryResult } from '@tanstack/react-query'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useAppearance } from './appearance'
import { Badge } from './badge'
import { Button } from './button'
import { DiffLines, type LineHooks } from './diff-lines'
import './diff.css'
import { Segmented } from './fields'
import { plural, visible } from './format'
import { type PatchFile, readPatch } from './patch'
import { Callout, ErrorNote, Loading } from './states'

interface DiffViewProps extends LineHooks {
  /** A unified diff, as git writes it. */
  diff: string
  truncated?: boolean
  /** Fixes the layout, and leaves out the line with the totals and the choice. */
  layout?: 'unified' | 'split'
}

// What is drawn at once stays within a frame or two; the rest is a click away.
const STEP = { lines: 400, files: 100 }
const OPEN_LINES = 800
const LAYOUTS = { unified: 'Unified', split: 'Side by side' }

function Totals({ files }: { files: PatchFile[] }): ReactNode {
  const count = (kind: string): number =>
    files.reduce((sum, file) => sum + file.lines.filter((line) => line.kind === kind).length, 0)
  return (
    <span className="row mono diff-totals">
      <span className="toned" data-tone="ok">
        +{count('added')}
      </span>
      <span className="toned" data-tone="danger">
        −{count('removed')}
      </span>
    </span>
  )
}

function FileDiff({
  file,
  startsOpen,
  ...rest
}: LineHooks & { file: PatchFile; startsOpen: boolean; split: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  const [limit, setLimit] = useState(STEP.lines)
  const lines = useMemo(() => file.lines.slice(0, limit), [file, limit])
  return (
    <div className="card diff-file">
      <button type="button" className="row diff-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        <span className="mono truncate" title={file.path}>
          {visible(file.path)}
        </span>
        {file.notes.map((note) => (
          <Badge key={note}>{visible(note)}</Badge>
        ))}
        <span className="grow" />
        <Totals files={[file]} />
      </button>
      {open && <DiffLines path={file.path} lines={lines} {...rest} />}
      {open && file.lines.length > limit && (
        <Button variant="ghost" className="diff-more" onClick={() => setLimit(limit * 2)}>
          Show more ({plural(file.lines.length - limit, 'line')} left)
        </Button>
      )}
    </div>
  )
}

export function DiffView({ diff, truncated, layout, ...hooks }: DiffViewProps): ReactNode {
  const preferred = useAppearance((state) => state.diffLayout)
  const files = useMemo(() => readPatch(diff).filter((file) => file.lines.length + file.notes.length > 0), [diff])
  const [limit, setLimit] = useState(STEP.files)
  if (files.length === 0) return <p className="faint">No changes.</p>
  const linesAbove = (index: number): number =>
    files.slice(0, index).reduce((sum, file) => sum + Math.min(file.lines.length, STEP.lines), 0)
  return (
    <div className="stack">
      {!layout && (
        <div className="row">
          <span className="soft">{plural(files.length, 'file')}</span>
          <Totals files={files} />
          <span className="grow" />
          <Segmented
            label="Diff layout"
            value={preferred}
            options={LAYOUTS}
            onChange={(diffLayout) => useAppearance.setState({ diffLayout })}
          />
        </div>
      )}
      {files.slice(0, limit).map((file, index) => (
        <FileDiff
          key={`${index} ${file.path}`}
          file={file}
          startsOpen={linesAbove(index) < OPEN_LINES}
          split={(layout ?? preferred) === 'split'}
          {...hooks}
        />
      ))}
      {files.length > limit && (
        <Button onClick={() => setLimit(limit + STEP.files)}>
          Show more ({plural(files.length - limit, 'file')} left)
        </Button>
      )}
      {truncated && <Callout tone="warn">This diff is too large to show whole, so its end is missing.</Callout>}
    </div>
  )
}

interface PatchViewProps extends LineHooks {
  query: UseQueryResult<Patch>
  /** What no changes mean here. */
  empty: string
  layout?: 'unified'
}

/** A diff that the host was asked for. */
export function PatchView({ query: { data, error }, empty, ...rest }: PatchViewProps): ReactNode {
  if (!data) return error ? <ErrorNote error={error} /> : <Loading />
  return data.diff === '' ? <p className="faint">{empty}</p> : <DiffView {...data} {...rest} />
}
