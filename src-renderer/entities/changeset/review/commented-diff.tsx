import type { ChangesetView } from '@shared/changesets'
import { MAX_COMMENT_LENGTH, MAX_LINE_COMMENTS } from '@shared/reviews'
import { actorName } from '@shared/sentences'
import { MessageSquare, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { Button, IconButton } from '../../../ui/button'
import { openDialog } from '../../../ui/dialog'
import { PatchView } from '../../../ui/diff-view'
import { TextArea } from '../../../ui/fields'
import { plural, visible } from '../../../ui/format'
import { Scroll } from '../../../ui/layout'
import { toast } from '../../../ui/toast'
import { isOpen } from '../open-changesets'
import { ReviewDialog, useDrafts, written } from './dialogs'
import './review.css'

interface Place {
  path: string
  line: number
}

function isAt(path: string, line: number): (place: Place) => boolean {
  return (place) => place.path === path && place.line === line
}

/** A changeset's diff with the comments on its lines. In an open changeset, a click on a line's number begins a comment. */
export function CommentedDiff({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { changeset: id, revision, reviews = [] } = changeset
  const query = useHostQuery('changesets.diff', { changeset: id })
  const [drafts, setDrafts] = useDrafts(changeset)
  const [begun, setBegun] = useState<Place>()
  const sent = reviews.flatMap(({ by, at, revision: of, untrusted: { lines = [] } }) =>
    of === revision ? lines.map((remark) => ({ ...remark, by, at })) : [],
  )

  const begin = (path: string, line: number): void => {
    setBegun({ path, line })
    if (drafts.some(isAt(path, line))) return
    if (written(drafts).length < MAX_LINE_COMMENTS) setDrafts([...written(drafts), { path, line, text: '' }])
    else toast(`A review has at most ${MAX_LINE_COMMENTS} comments on lines. Send these first.`)
  }
  const below = (path: string, line: number): ReactNode => {
    const remarks = sent.filter(isAt(path, line))
    const draft = isOpen(changeset) ? drafts.find(isAt(path, line)) : undefined
    if (remarks.length === 0 && !draft) return null
    return (
      <div className="stack line-remarks">
        {remarks.map(({ by, at, text }) => (
          <p key={at} className="prose">
            <span className="faint">{actorName(by)}:</span> {visible(text)}
          </p>
        ))}
        {draft && (
          <div className="row">
            <TextArea
              hideLabel
              className="grow"
              label={`Your comment on line ${line}`}
              placeholder={`What should ${changeset.agent} know about this line?`}
              rows={2}
              maxLength={MAX_COMMENT_LENGTH}
              // oxlint-disable-next-line jsx-a11y/no-autofocus -- it appears because its line was just clicked
              autoFocus={begun && isAt(path, line)(begun)}
              value={draft.text}
              onChange={(text) => setDrafts(drafts.map((one) => (one === draft ? { ...one, text } : one)))}
            />
            <IconButton
              icon={X}
              label="Delete this comment"
              onClick={() => setDrafts(drafts.filter((one) => one !== draft))}
            />
          </div>
        )}
      </div>
    )
  }

  const unsent = isOpen(changeset) ? written(drafts).length : 0
  return (
    <>
      <Scroll label="Changes">
        <PatchView
          query={query}
          empty="It changes nothing."
          onLine={isOpen(changeset) ? begin : undefined}
          belowLine={below}
        />
      </Scroll>
      {(unsent > 0 || changeset.waiting_for === 'review') && (
        <div className="row details-foot">
          <span className="grow faint truncate">
            {unsent > 0 ? `${plural(unsent, 'comment')} not sent yet` : 'Click a line’s number to comment on it.'}
          </span>
          <Button
            small
            acts
            icon={MessageSquare}
            onClick={() => openDialog(<ReviewDialog changeset={changeset} verdict="comment" />)}
          >
            Send comments
          </Button>
        </div>
      )}
    </>
  )
}
