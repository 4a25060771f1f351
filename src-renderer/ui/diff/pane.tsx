import type { Patch } from '@shared/api/swarm'
import type { UseQueryResult } from '@tanstack/react-query'
import { ListTree, MessageSquare } from 'lucide-react'
import { type ReactNode, useCallback, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { useAppearance } from '../appearance'
import { Button } from '../button'
import { Segmented } from '../fields'
import { formatCount, plural } from '../format'
import { Scroll } from '../layout'
import { ErrorNote, Loading } from '../states'
import type { SentComment } from './comments'
import type { Draft } from './drafts'
import { Totals } from './file'
import { FileList } from './file-list'
import './pane.css'
import type { PatchFile } from './patch'
import { useComments } from './use-comments'
import { FileDiffs, useFiles } from './view'
import { setViewed, useViewed } from './viewed'

const LAYOUTS = { unified: 'Unified', split: 'Side by side' }

interface DiffPaneProps {
  /** The id of the task, session or changeset. Its drafts and "viewed" marks are kept under it. */
  subject: string
  query: UseQueryResult<Patch>
  /** What no changes mean here. */
  empty: string
  sent?: readonly SentComment[]
  /** With this, lines take comments. `run` forgets the drafts once they are sent. */
  sending?: { title: string; busy?: boolean; run: (drafts: Draft[]) => void }
}

/** A diff to review, which fills its parent: with a list of its files, "viewed" marks and comments on lines. */
export function DiffPane({ subject, query: { data, error }, empty, sent = [], sending }: DiffPaneProps): ReactNode {
  const files = useFiles(data?.diff ?? '')
  const layout = useAppearance((state) => state.diffLayout)
  const isViewed = useViewed(subject)
  const onViewed = useCallback((file: PatchFile, viewed: boolean) => setViewed(subject, file, viewed), [subject])
  const send = (drafts: Draft[]): void => {
    if (!sending?.busy) sending?.run(drafts)
  }
  const { notes, strays, unsent, begin } = useComments(subject, files, sent, send)
  const pane = useRef<HTMLDivElement>(null)
  const [listed, setListed] = useState(false)
  const [chosen, setChosen] = useState<string>()
  const goTo = (path: string): void => {
    flushSync(() => setChosen(path))
    pane.current?.querySelector(`[data-path="${CSS.escape(path)}"]`)?.scrollIntoView()
  }
  const viewed = files.filter(isViewed).length
  const onLine = sending && begin

  return (
    <div ref={pane} className="fill diff-pane" data-listed={listed}>
      {files.length > 0 && (
        <div className="row diff-toolbar">
          {files.length > 1 && (
            <Button
              small
              className="diff-lister"
              icon={ListTree}
              aria-pressed={listed}
              onClick={() => setListed(!listed)}
            >
              Files
            </Button>
          )}
          <span className="soft truncate">
            {viewed > 0
              ? `${formatCount(viewed)} of ${formatCount(files.length)} viewed`
              : plural(files.length, 'file')}
          </span>
          <Totals files={files} />
          <span className="grow" />
          <Segmented
            label="Diff layout"
            value={layout}
            options={LAYOUTS}
            onChange={(diffLayout) => useAppearance.setState({ diffLayout })}
          />
        </div>
      )}
      <div className="diff-body">
        {files.length > 1 && <FileList files={files} isViewed={isViewed} chosen={chosen} onChoose={goTo} />}
        <Scroll label="Changes">
          {error ? <ErrorNote error={error} /> : !data && <Loading />}
          {data && files.length === 0 && <p className="faint">{empty}</p>}
          {(data ?? error) && strays}
          {files.length > 0 && (
            <FileDiffs
              files={files}
              truncated={data?.truncated}
              split={layout === 'split'}
              wanted={chosen}
              hooksOf={(file) => ({ viewed: isViewed(file), onViewed, onLine, notes: notes.get(file.path) })}
            />
          )}
        </Scroll>
      </div>
      {sending && files.length + unsent.length > 0 && (
        <div className="row details-foot">
          <span className="grow faint truncate">
            {unsent.length > 0
              ? `${plural(unsent.length, 'comment')} not sent yet`
              : 'Click a line’s number to comment on it.'}
          </span>
          <Button small acts icon={MessageSquare} busy={sending.busy} onClick={() => send(unsent)}>
            {sending.title}
          </Button>
        </div>
      )}
    </div>
  )
}
