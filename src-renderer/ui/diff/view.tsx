import type { Patch } from '@shared/api/swarm'
import { replaceEqualDeep, type UseQueryResult } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Button } from '../button'
import { plural } from '../format'
import { Callout, ErrorNote, Loading } from '../states'
import './diff.css'
import { FileDiff, type FileHooks } from './file'
import { type PatchFile, readPatch } from './patch'

// Even the heads of thousands of files take a second to draw, so the rest is a click away.
const FILES_AT_ONCE = 200
const EAGER_FILES = 3

/** The files of a diff. Those that a newer diff leaves as they were stay the same objects, and are not drawn again. */
export function useFiles(diff: string): readonly PatchFile[] {
  const [read, setRead] = useState<{ diff: string; files: PatchFile[] }>({ diff: '', files: [] })
  if (read.diff === diff) return read.files
  const before = new Map(read.files.map((file) => [file.path, file]))
  const files = readPatch(diff)
    .filter((file) => file.lines.length + file.notes.length > 0)
    .map((file) => replaceEqualDeep(before.get(file.path), file))
  setRead({ diff, files })
  return files
}

interface FileDiffsProps {
  files: readonly PatchFile[]
  truncated?: boolean
  split?: boolean
  /** The path of a file that must be among those drawn. */
  wanted?: string
  hooksOf?: (file: PatchFile) => FileHooks
}

export function FileDiffs({ files, truncated, split = false, wanted, hooksOf }: FileDiffsProps): ReactNode {
  const [limit, setLimit] = useState(FILES_AT_ONCE)
  const needed = files.findIndex(({ path }) => path === wanted) + 1
  if (needed > limit) setLimit(needed + FILES_AT_ONCE)
  return (
    <div className="stack">
      {files.slice(0, limit).map((file, index) => (
        <FileDiff
          // A file that became a link, or the reverse, comes twice.
          key={`${files[index - 1]?.path === file.path} ${file.path}`}
          file={file}
          split={split}
          eager={index < EAGER_FILES}
          {...hooksOf?.(file)}
        />
      ))}
      {files.length > limit && (
        <Button onClick={() => setLimit(limit + FILES_AT_ONCE)}>
          Show more ({plural(files.length - limit, 'file')} left)
        </Button>
      )}
      {truncated && <Callout tone="warn">This diff is too large to show whole, so its end is missing.</Callout>}
    </div>
  )
}

/** A unified diff among other content. A diff that has a whole pane to itself is a `DiffPane`. */
export function DiffView({ diff, truncated }: { diff: string; truncated?: boolean }): ReactNode {
  const files = useFiles(diff)
  return files.length === 0 ? <p className="faint">No changes.</p> : <FileDiffs files={files} truncated={truncated} />
}

/** A diff that the host was asked for. `empty` says what no changes mean here. */
export function PatchView({
  query: { data, error },
  empty,
}: {
  query: UseQueryResult<Patch>
  empty: string
}): ReactNode {
  if (!data) return error ? <ErrorNote error={error} /> : <Loading />
  return data.diff === '' ? <p className="faint">{empty}</p> : <DiffView {...data} />
}
