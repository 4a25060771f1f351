import { permissionSentence } from '@shared/sentences'
import type { Permission } from '@shared/steering'
import { ArrowDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { StatusBadge } from '../../ui/badge'
import { useCommands } from '../../ui/commands'
import { plural, visible } from '../../ui/format'
import { KeyHint } from '../../ui/key-hint'
import { Scroll } from '../../ui/layout'
import { ToolInput } from '../call/tool-input'
import { ItemLink } from '../item-link'
import { permissionActions, useAnswers, VERDICTS } from './answers'
import './permission.css'

// The end of a longer command may be out of sight, so its length is given.
const LONG_COMMAND = { characters: 500, lines: 8 }
const NONE: Permission[] = []

/** Oldest first. */
export function usePermissions(): Permission[] {
  return useHostQuery('permissions.list', {}).data ?? NONE
}

/** What became of a request. Nothing while it waits. */
export function useEnding({ permission }: Permission): ReactNode {
  const answer = useAnswers((answers) => answers[permission])
  const waits = usePermissions().some((each) => each.permission === permission)
  if (answer === 'sending') return <StatusBadge bare status="running" label="Answering" />
  if (answer) return <StatusBadge bare status={answer === 'deny' ? 'denied' : 'ok'} label={VERDICTS[answer]} />
  return waits ? undefined : <StatusBadge bare status="closed" label="Ended elsewhere" />
}

function Hints({ rule, keyed }: { rule?: string; keyed: boolean }): ReactNode {
  return (
    <>
      <span className="faint truncate">
        {rule !== undefined && (
          <>
            “Allow for the workspace” covers only <code title={visible(rule)}>{visible(rule)}</code>
          </>
        )}
      </span>
      {keyed ? (
        <span className="row faint permission-keys">
          <KeyHint keys="y" /> allows <KeyHint keys="d" /> denies
        </span>
      ) : (
        <span className="row faint permission-keys">
          <KeyHint keys="shift+a" /> to answer by keyboard
        </span>
      )}
    </>
  )
}

interface RequestProps {
  request: Permission
  /** The operator has chosen this request, so keys may answer it. */
  keyed: boolean
  onNext?: () => void
}

/** One request in full. Its buttons stay in their places when it has ended, so a late click meets nothing else. */
export function PermissionRequest({ request, keyed, onNext }: RequestProps): ReactNode {
  const { agent, launch, tool, command = '', rule } = request
  const isLong = command.length > LONG_COMMAND.characters || command.split('\n').length > LONG_COMMAND.lines
  const ending = useEnding(request)
  const actions = permissionActions(request, !ending)
  useCommands('Permission request', keyed ? actions : [])
  return (
    <section className="permission" aria-label={`Request of ${agent}`}>
      <div className="stack permission-head">
        <div className="row short-row">
          <strong className="truncate">
            <Named text={permissionSentence(request)} />
          </strong>
          <p className="faint byline after-actions">
            <span className="truncate">{visible(tool)}</span>
            {isLong && <span className="number">{plural(command.length, 'character')}</span>}
            {launch && <ItemLink kind="terminal" id={launch} text="its terminal" />}
          </p>
        </div>
        <div className="row">
          <ActionButtons actions={actions} />
        </div>
      </div>
      <Scroll label="What it asks for">
        <ToolInput {...request} />
      </Scroll>
      <div className="row permission-foot" role="status">
        {ending ?? <Hints rule={rule} keyed={keyed} />}
        {ending && onNext && (
          <ActionButtons small actions={[{ title: 'Next request', icon: ArrowDown, keys: 'j', run: onNext }]} />
        )}
      </div>
    </section>
  )
}
