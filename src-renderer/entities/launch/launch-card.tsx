import type { LaunchView } from '@shared/launches'
import { MessageSquareQuote, TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { visible } from '../../ui/format'
import { RelativeTime } from '../../ui/time'
import { UsageText } from '../usage/usage'
import { LaunchStatus } from './launch-state'
import { goOnActions } from './needs'

/** One line of a text, which a click opens and closes. */
function Clipped({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false)
  return (
    <button
      type="button"
      className={whole ? 'prose launch-whole' : 'truncate'}
      aria-expanded={whole}
      onClick={() => setWhole(!whole)}
    >
      <Named text={text} />
    </button>
  )
}

interface LaunchCardProps {
  launch: LaunchView
  atTerminal?: boolean
  /** A sentence nearby. Evidence that it has already is left out. */
  said?: string
}

/** How a launch stands: its state and the reason, what it has used, its last words, and what does not work in it. */
export function LaunchCard({ launch, atTerminal, said }: LaunchCardProps): ReactNode {
  const { evidence, at, need, model, usage, last_words, notes = [] } = launch
  // A question is answered in the terminal itself.
  const actions = atTerminal && need === 'question' ? [] : goOnActions(launch)
  return (
    <div className="launch-card" role="group" aria-label="State of the program">
      <div className="row short-row">
        <LaunchStatus bare launch={launch} />
        <p className="faint byline grow">
          <RelativeTime at={at} />
          {model && <span className="truncate">{visible(model)}</span>}
          {usage && <UsageText usage={usage} />}
        </p>
        <ActionButtons small actions={actions} />
      </div>
      {!said?.includes(evidence) && (
        <p className={`launch-line ${need ? '' : 'faint'}`}>
          <Clipped text={evidence} />
        </p>
      )}
      {last_words && (
        <p className="launch-line soft">
          <MessageSquareQuote role="img" aria-label="Its last words" />
          <Clipped text={last_words} />
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="launch-line soft" data-tone="warn">
          <TriangleAlert className="toned" role="img" aria-label="A note" />
          <Clipped text={note} />
        </p>
      ))}
    </div>
  )
}
