import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../../ui/button'
import { TextArea } from '../../../ui/fields'
import { visible } from '../../../ui/format'
import { KeyHint } from '../../../ui/key-hint'
import { type Choice, chosenText, type Hunk, type MergedFile, wholeFileEffect } from './hunks'

export const CHOICE_KEYS = { ours: '1', theirs: '2', both: '3', edit: 'e' }
const CONTEXT_LINES = 3

/** Editing goes on with what was `typed` in this hunk, or else starts from what was chosen. */
export function editOf(hunk: Hunk, choice: Choice | undefined, typed: Choice | undefined): Choice {
  return typed ?? { text: chosenText(hunk, choice ?? 'both') }
}

function Context({ text, end }: { text: string; end: 'first' | 'last' }): ReactNode {
  const lines = text.split(/(?<=\n)/)
  const near = end === 'first' ? lines.slice(0, CONTEXT_LINES) : lines.slice(-CONTEXT_LINES)
  return text && <pre className="hunk-context">{visible(near.join(''))}</pre>
}

interface HunkCardProps {
  label: string
  /** Missing when the file can only be taken whole. */
  hunk?: Hunk
  lacking?: MergedFile['lacking']
  below: string
  names: { ours: string; theirs: string }
  choice?: Choice
  /** The last hand edit, which outlasts another choice. */
  typed?: Choice
  current: boolean
  onChoose: (choice: Choice) => void
  onType: (text: string) => void
  onEditEnd: () => void
}

export function HunkCard(props: HunkCardProps): ReactNode {
  const { label, hunk, lacking, below, names, choice, typed, current, onChoose, onType, onEditEnd } = props
  const side = (which: 'ours' | 'theirs'): ReactNode => (
    <div className="hunk-side" data-kept={choice === undefined ? undefined : choice === which || choice === 'both'}>
      <Button small aria-pressed={choice === which} onClick={() => onChoose(which)}>
        {which === 'ours' ? 'Keep' : 'Take'} {names[which]}’s
        {current && <KeyHint keys={CHOICE_KEYS[which]} />}
      </Button>
      {hunk && (hunk[which] ? <pre>{visible(hunk[which])}</pre> : <p className="faint">No lines</p>)}
      {!hunk && <p className="soft">{wholeFileEffect(which, names, lacking)}</p>}
    </div>
  )
  return (
    <div className="card hunk" role="group" aria-label={label} aria-current={current}>
      <div className="row hunk-head">
        <span className="mono grow truncate">{label}</span>
        {hunk && (
          <>
            <Button small variant="ghost" aria-pressed={choice === 'both'} onClick={() => onChoose('both')}>
              Keep both {current && <KeyHint keys={CHOICE_KEYS.both} />}
            </Button>
            <Button
              small
              variant="ghost"
              icon={Pencil}
              aria-pressed={typeof choice === 'object'}
              onClick={() => onChoose(editOf(hunk, choice, typed))}
            >
              {typed && typeof choice === 'string' ? 'Back to your edit' : 'Edit'}{' '}
              {current && <KeyHint keys={CHOICE_KEYS.edit} />}
            </Button>
          </>
        )}
      </div>
      {hunk && <Context text={hunk.above} end="last" />}
      <div className="hunk-sides">
        {side('ours')}
        {side('theirs')}
      </div>
      {typeof choice === 'object' && (
        <TextArea
          mono
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- it appears because the operator asked to type in it
          autoFocus={current}
          className="hunk-edit"
          label="Resolved text"
          hint="Escape goes on to the next hunk."
          rows={Math.min(16, choice.text.split('\n').length + 1)}
          value={choice.text}
          onChange={onType}
          onKeyDown={(event) => {
            if (event.key !== 'Escape') return
            event.currentTarget.blur()
            onEditEnd()
          }}
        />
      )}
      <Context text={below} end="first" />
      {hunk?.base && (
        <details className="hunk-base">
          <summary className="faint">Before either change</summary>
          <pre>{visible(hunk.base)}</pre>
        </details>
      )}
    </div>
  )
}
