import { type LineComment, MAX_COMMENT_LENGTH, spotName } from '@shared/reviews'
import { X } from 'lucide-react'
import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { Named } from '../agent-name'
import { IconButton } from '../button'
import { TextArea } from '../fields'
import { visible } from '../format'
import { type Draft, forgetDrafts, isWritten, writeDraft } from './drafts'

export interface SentComment extends LineComment {
  by: string
}

/** Comments away from their diff. */
export function LineRemarks({ lines = [] }: { lines?: readonly LineComment[] }): ReactNode {
  return lines.map((comment, index) => (
    <p key={index} className="prose">
      <span className="mono faint">{visible(spotName(comment))}</span> {visible(comment.text)}
    </p>
  ))
}

export function SentRemark({ comment: { by, text } }: { comment: SentComment }): ReactNode {
  return (
    <p className="prose">
      <span className="faint">
        <Named text={by} />:
      </span>{' '}
      {visible(text)}
    </p>
  )
}

interface DraftBoxProps {
  subject: string
  draft: Draft
  outdated: boolean
  /** The operator is writing it, so it keeps the keyboard wherever a change of the diff moves it. */
  writing: boolean
  onWriting: (id: string | undefined) => void
  onSend: () => void
}

export function DraftBox({ subject, draft, outdated, writing, onWriting, onSend }: DraftBoxProps): ReactNode {
  const { id, line, removed, quote, text } = draft
  const box = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    const element = box.current
    if (!writing || !element || element === document.activeElement) return
    element.focus()
    element.setSelectionRange(element.value.length, element.value.length)
  }, [writing])
  const forget = (): void => forgetDrafts(subject, [draft])
  return (
    <div className="stack">
      {outdated && (
        <p className="faint truncate">
          {visible(spotName(draft))} has changed since. It was <code>{visible(quote ?? '')}</code>
        </p>
      )}
      <div className="row diff-draft">
        <TextArea
          ref={box}
          hideLabel
          className="grow"
          label={`Your comment on ${removed ? 'removed ' : ''}line ${line}`}
          placeholder="What should the agent know about this line?"
          rows={2}
          maxLength={MAX_COMMENT_LENGTH}
          value={text}
          onChange={(typed) => writeDraft(subject, id, typed)}
          onFocus={() => onWriting(id)}
          onBlur={() => onWriting(undefined)}
          onKeyDown={(event) => {
            if (event.key === 'Escape' && !isWritten(draft)) forget()
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && isWritten(draft)) onSend()
          }}
        />
        <IconButton icon={X} label="Delete this comment" onClick={forget} />
      </div>
    </div>
  )
}
