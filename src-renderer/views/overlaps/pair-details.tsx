import type { OverlapPair, OverlapSide } from '@shared/api/overlaps'
import { CHECKOUT, isAgentHere } from '@shared/events'
import { actorName } from '@shared/sentences'
import { Check, EarOff, MessageSquare } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MessageDialog } from '../../entities/agent/dialogs'
import { ItemLink } from '../../entities/item-link'
import { LevelBadge, levelTone } from '../../entities/notice/notice-line'
import { SessionDiff } from '../../entities/session/work'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { Switch } from '../../ui/fields'
import { Details, Scroll } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { isTold, pairNames, pairSentence } from './pair'
import { SharedFiles } from './shared-files'

function ToldLine({ pair, side }: { pair: OverlapPair; side: OverlapSide }): ReactNode {
  const { told, agent } = side
  if (agent === CHECKOUT) return <p className="faint pair-told">Your own uncommitted edits</p>
  if (!isAgentHere(agent)) return <p className="faint pair-told">On another machine, whose host tells it</p>
  if (!told || !isTold(side)) {
    return (
      <p className="row toned pair-told" data-tone={pair.level === 'near' ? 'neutral' : 'warn'}>
        <EarOff />
        <span className="truncate">{told ? 'Not yet told that it got worse' : 'Not told yet'}</span>
      </p>
    )
  }
  return (
    <p className="row faint pair-told">
      <Check />
      <span className="truncate">
        Told <RelativeTime at={told.at} />
        {told.call && (
          <>
            , in <ItemLink kind="call" id={told.call} text="this call" />
          </>
        )}
      </span>
    </p>
  )
}

function Side({ pair, side, whole }: { pair: OverlapPair; side: OverlapSide; whole: boolean }): ReactNode {
  const { agent, session, title, paths } = side
  return (
    <section className="stack" aria-label={`${agent}’s side`}>
      <div>
        <p className="row">
          <strong>
            <Named text={actorName(agent)} />
          </strong>
          <span className="grow truncate">
            <ItemLink kind="session" id={session} text={title} />
          </span>
          {isAgentHere(agent) && (
            <Button small acts icon={MessageSquare} onClick={() => openDialog(<MessageDialog to={[agent]} />)}>
              Message <Named text={actorName(agent)} />
            </Button>
          )}
        </p>
        <ToldLine pair={pair} side={side} />
      </div>
      <SessionDiff session={session} path={whole || paths.length !== 1 ? undefined : paths[0]} />
    </section>
  )
}

export function PairDetails({ pair, onClose }: { pair: OverlapPair; onClose: () => void }): ReactNode {
  const [whole, setWhole] = useState(false)
  const to = [...new Set(pair.sides.map(({ agent }) => agent))].filter((agent) => isAgentHere(agent))
  const actions = [
    {
      title: to.length > 1 ? 'Message both' : 'Message',
      icon: MessageSquare,
      keys: 'm',
      acts: true,
      run: () => openDialog(<MessageDialog to={to} />),
    },
  ]
  useCommands('Overlaps', actions)
  const level = <LevelBadge level={pair.level} />
  const buttons = <ActionButtons actions={actions} />
  const narrowed = pair.sides.some(({ paths }) => paths.length === 1)
  return (
    <Details label="Overlap details" before={level} title={pairNames(pair)} actions={buttons} onClose={onClose}>
      <Scroll label="Both sides">
        <Callout
          tone={levelTone(pair.level)}
          action={narrowed && <Switch label="All their files" checked={whole} onChange={setWhole} />}
        >
          <p className="prose">
            <Named text={pairSentence(pair)} />
          </p>
        </Callout>
        <SharedFiles pair={pair} />
        <div className="pair-sides">
          {pair.sides.map((side) => (
            <Side key={side.session} pair={pair} side={side} whole={whole} />
          ))}
        </div>
      </Scroll>
    </Details>
  )
}
