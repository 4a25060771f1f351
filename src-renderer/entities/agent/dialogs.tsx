import { firstAndRest } from '@shared/sentences'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { Confirm, FormDialog } from '../../ui/dialog'
import { TextArea } from '../../ui/fields'
import { plural } from '../../ui/format'
import { toast } from '../../ui/toast'

function whom(names: readonly string[]): string {
  return names.length === 2 ? names.join(' and ') : firstAndRest(names)
}

async function send(to: string[], text: string): Promise<void> {
  const { away = [], gone = [] } = await askHost('messages.send', { to, text })
  const reached = to.filter((name) => !away.includes(name) && !gone.includes(name))
  const [first = '', ...rest] = [
    reached.length > 0 && `Sent to ${whom(reached)}`,
    away.length > 0 && `Kept for ${whom(away)}, not running now`,
    gone.length > 0 && `Not sent to ${whom(gone)}, gone for good`,
  ].filter((line) => line !== false)
  toast(first, { detail: rest.join('. ') || undefined })
}

export function MessageDialog({ to }: { to: string[] }): ReactNode {
  const [text, setText] = useState('')
  return (
    <FormDialog
      title={`Message ${whom(to)}`}
      description="An agent reads it in the result of its next tool call."
      action="Send"
      disabled={text.trim() === ''}
      onSubmit={() => send(to, text)}
    >
      <TextArea
        hideLabel
        label="Message"
        hint="Enter sends. Shift and Enter starts a new line."
        rows={4}
        value={text}
        onChange={setText}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          event.currentTarget.form?.requestSubmit()
        }}
      />
    </FormDialog>
  )
}

const ENDINGS = {
  stop: {
    action: 'Stop',
    done: 'stopped',
    description:
      'Its calls are cancelled, and its program ends if Swarmdeck started it. It may call again, and its edits are kept.',
  },
  revoke: {
    action: 'Revoke',
    done: 'revoked',
    description:
      'It is stopped, its tokens never work again, and its changesets that wait to land are discarded. Its edits are kept.',
  },
}

export function EndDialog({ kind, name }: { kind: keyof typeof ENDINGS; name: string }): ReactNode {
  const { action, done, description } = ENDINGS[kind]
  const end = async (): Promise<void> => {
    const { cancelled } = await askHost(`agents.${kind}`, { name })
    toast(`${name} was ${done}`, { detail: cancelled > 0 ? `${plural(cancelled, 'call')} cancelled` : undefined })
  }
  return <Confirm danger title={`${action} ${name}?`} description={description} action={action} onConfirm={end} />
}
