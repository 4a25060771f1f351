import { ChevronDown, ChevronRight } from 'lucide-react'
import { type CSSProperties, memo, type ReactNode, useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { Badge } from '../badge'
import { formatCount, plural, visible } from '../format'
import { DiffBlock, type LineHooks } from './lines'
import { inBlocks, type PatchFile } from './patch'

export function Totals({ files }: { files: readonly PatchFile[] }): ReactNode {
  const count = (kind: string): string =>
    formatCount(files.reduce((sum, file) => sum + file.lines.filter((line) => line.kind === kind).length, 0))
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

export interface FileHooks extends LineHooks {
  viewed?: boolean
  /** Offers to mark the file as viewed, which folds it. */
  onViewed?: (file: PatchFile, viewed: boolean) => void
}

interface FileDiffProps extends FileHooks {
  file: PatchFile
  split: boolean
  /** Its first lines are drawn at once. */
  eager: boolean
}

export const FileDiff = memo(function FileDiff(props: FileDiffProps): ReactNode {
  const { file, split, eager, viewed = false, onViewed, onLine, notes = [] } = props
  const [fold, setFold] = useState({ viewed, open: !viewed })
  if (fold.viewed !== viewed) setFold({ viewed, open: !viewed })
  const blocks = useMemo(() => inBlocks(file.lines), [file])
  const last = file.lines.findLast((line) => line.newLine ?? line.oldLine)
  const digits: CSSProperties & { '--digits': number } = {
    '--digits': String(Math.max(last?.newLine ?? 0, last?.oldLine ?? 0)).length,
  }
  return (
    <div className="card diff-file" data-path={file.path} style={digits}>
      <div className="row diff-head">
        <button
          type="button"
          className="row grow"
          aria-expanded={fold.open}
          onClick={() => setFold({ viewed, open: !fold.open })}
        >
          {fold.open ? <ChevronDown /> : <ChevronRight />}
          <span className="mono truncate" title={visible(file.path)}>
            {visible(file.path)}
          </span>
          {file.notes.map((note) => (
            <Badge key={note}>{visible(note)}</Badge>
          ))}
          {!fold.open && notes.length > 0 && <Badge tone="info">{plural(notes.length, 'comment')}</Badge>}
          <span className="grow" />
          <Totals files={[file]} />
        </button>
        {onViewed && (
          <label className="row soft diff-viewed">
            <input
              type="checkbox"
              aria-label={`Viewed ${visible(file.path)}`}
              checked={viewed}
              onChange={({ target }) => {
                flushSync(() => onViewed(file, target.checked))
                target.closest('.diff-file')?.scrollIntoView({ block: 'nearest' })
              }}
            />
            Viewed
          </label>
        )}
      </div>
      {fold.open &&
        blocks.map((lines, index) => {
          const own = notes.filter(({ line }) => lines.includes(line))
          const hooks = { onLine, notes: own.length > 0 ? own : undefined }
          return (
            <DiffBlock
              key={index}
              path={file.path}
              lines={lines}
              split={split}
              eager={eager && index === 0}
              {...hooks}
            />
          )
        })}
    </div>
  )
})
