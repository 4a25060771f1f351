import { codeOf } from '@shared/failure'
import type { Permission, PermissionVerdict } from '@shared/steering'
import { Ban, Check, CheckCheck, MessageSquareX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { askHost } from '../../api/connection'
import type { Action } from '../../ui/actions'
import { FormDialog, openDialog } from '../../ui/dialog'
import { TextField } from '../../ui/fields'
import { visible } from '../../ui/format'
import { toast, toastError } from '../../ui/toast'

export const VERDICTS: Record<PermissionVerdict, string> = {
  allow: 'Allowed',
  allow_for_workspace: 'Allowed for the workspace',
  deny: 'Denied',
}

/** This window's answers, by request. The host's list follows a moment later, which is time for a second click. */
export const useAnswers = create<Record<string, PermissionVerdict | 'sending' | undefined>>(() => ({}))

async function answer({ permission, agent }: Permission, verdict: PermissionVerdict, message?: string): Promise<void> {
  if (useAnswers.getState()[permission]) return
  useAnswers.setState({ [permission]: 'sending' })
  try {
    await askHost('permissions.answer', { permission, verdict, message })
    useAnswers.setState({ [permission]: verdict })
    toast(`${VERDICTS[verdict]}: ${agent}’s request`)
  } catch (error) {
    useAnswers.setState({ [permission]: undefined })
    if (codeOf(error) !== 'permission_closed') throw error
    toast(`${agent}’s request had already ended`, { tone: 'warn', detail: 'Your answer was not sent.' })
  }
}

function DenyDialog({ request }: { request: Permission }): ReactNode {
  const [message, setMessage] = useState('')
  return (
    <FormDialog
      title={`Deny ${request.agent}’s request`}
      description={<p className="truncate">{visible(request.summary)}</p>}
      action="Deny"
      onSubmit={() => answer(request, 'deny', message.trim() || undefined)}
    >
      <TextField label="What it should do instead" hint="The model reads this." value={message} onChange={setMessage} />
    </FormDialog>
  )
}

/** Each action is tied to this request, whatever becomes of the list. */
export function permissionActions(request: Permission, enabled: boolean): Action[] {
  const give = (verdict: PermissionVerdict) => (): void => void answer(request, verdict).catch(toastError)
  const always = {
    title: 'Allow for the workspace',
    icon: CheckCheck,
    keys: 'shift+y',
    run: give('allow_for_workspace'),
  }
  return [
    // The key is not A, which is typed after G on the way to Agents.
    { title: 'Allow', icon: Check, keys: 'y', primary: true, run: give('allow') },
    { title: 'Deny', icon: Ban, keys: 'd', run: give('deny') },
    {
      title: 'Deny and say why…',
      icon: MessageSquareX,
      keys: 'shift+d',
      run: () => openDialog(<DenyDialog request={request} />),
    },
    ...(request.rule === undefined ? [] : [always]),
  ].map((action) => ({ ...action, acts: true, enabled }))
}
