import { type LoggedEvent, OPERATOR } from '@shared/events'
import type { TaskRow } from '@shared/tasks'
import { type ReactNode, useState } from 'react'
import { askHost, useConnection } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { Confirm, FormDialog } from '../../ui/dialog'
import { TextArea, TextField } from '../../ui/fields'
import { visible } from '../../ui/format'
import { Callout } from '../../ui/states'
import { toast, toastError } from '../../ui/toast'
import { toastOutcome } from '../changeset/dialogs'
import { LauncherField, useLauncher, useLauncherName } from '../launch/launcher-field'
import { nameOf, TASK_TONES } from './status'

export function StartDialog({ row }: { row: TaskRow }): ReactNode {
  const [wanted, setWanted] = useState(row.launcher)
  const launcher = useLauncherName(wanted)
  const hasOwn = useLauncher(row.launcher).launchers.some(({ name }) => name === row.launcher)
  const start = (): Promise<unknown> => askHost('tasks.start', { tasks: [row.task], launcher })
  return (
    <FormDialog
      title={`Start “${nameOf(row)}”?`}
      description={visible(`${row.why}${row.status === 'blocked' ? ' It will start without that work.' : ''}`)}
      action="Start"
      onSubmit={start}
    >
      {!hasOwn && <LauncherField wanted={wanted} onChange={setWanted} />}
    </FormDialog>
  )
}

interface ContinueProps {
  row: TaskRow
  /** What the message begins as. */
  said?: string
  onSent?: () => void
}

export function ContinueDialog({ row, said = '', onSent }: ContinueProps): ReactNode {
  const [wanted, setWanted] = useState(row.launcher)
  const [text, setText] = useState(said)
  const launcher = useLauncherName(wanted)
  const goOn = async (): Promise<void> => {
    const now = await askHost('tasks.continue', { task: row.task, launcher, message: text.trim() || undefined })
    onSent?.()
    toast(`“${nameOf(now)}” goes on`, { tone: TASK_TONES[now.status], detail: visible(now.why) })
  }
  return (
    <FormDialog
      title={`Continue “${nameOf(row)}”`}
      description="An agent goes on with the saved work, in the same conversation where its program can."
      action="Continue"
      onSubmit={goOn}
    >
      <TextArea
        label="Message for the agent (optional)"
        rows={said ? 8 : 3}
        value={text}
        onChange={setText}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit()
        }}
      />
      <LauncherField wanted={wanted} onChange={setWanted} />
    </FormDialog>
  )
}

/** Resolves once the queue has the task's work. The answer comes only after the gates, so a toast tells it. */
function beginLand({ task, agent }: TaskRow, message: string | undefined): Promise<void> {
  const isSent = ({ kind, actor, data }: LoggedEvent): boolean =>
    kind.startsWith('changeset.') && actor === OPERATOR && data.agent === agent
  let unsubscribe: (() => void) | undefined
  const sent = new Promise<void>((resolve) => {
    unsubscribe = useConnection
      .getState()
      .client?.subscribe('events', {}, ({ events }) => events.some(isSent) && resolve())
  })
  const answered = askHost('tasks.land', { task, message }).then(toastOutcome)
  return Promise.race([answered, sent.then(() => void answered.catch(toastError))]).finally(() => unsubscribe?.())
}

export function LandDialog({ row }: { row: TaskRow }): ReactNode {
  const [text, setText] = useState('')
  // Another window may land the work meanwhile. A second land would wait for that one's gates, and repeat it if they fail.
  const now = useHostQuery('tasks.show', { task: row.task }).data ?? row
  const canLand = now.actions.includes('land')
  const warning = now.status === 'working' ? ' Its agent is still at work, and may be halfway through an edit.' : ''
  return (
    <FormDialog
      title={`Land “${nameOf(row)}”?`}
      description={`Its work lands as it is now, through the same stops, gates and review as any other.${warning}`}
      action="Land"
      disabled={!canLand}
      onSubmit={() => beginLand(row, text.trim() || undefined)}
    >
      <TextField label="Commit message (optional)" placeholder={visible(row.title)} value={text} onChange={setText} />
      {!canLand && <Callout tone="warn">{visible(`There is nothing to land now. ${now.why}`)}</Callout>}
    </FormDialog>
  )
}

export function CancelDialog({ row }: { row: TaskRow }): ReactNode {
  const cancel = async (): Promise<void> => {
    const [now] = await askHost('tasks.cancel', { tasks: [row.task] })
    if (now?.status === 'landed') toast(`“${nameOf(row)}” had already landed`, { tone: 'warn' })
  }
  return (
    <Confirm
      danger
      title={`Cancel “${nameOf(row)}”?`}
      description="Any agent on it is stopped. Edits that have not landed are saved, and the task can be continued later."
      action="Cancel the task"
      refusal="Keep it"
      onConfirm={cancel}
    />
  )
}
