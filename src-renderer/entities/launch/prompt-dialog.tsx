import type { LaunchView } from '@shared/launches'
import { Hourglass } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { FormDialog } from '../../ui/dialog'
import { TextArea } from '../../ui/fields'
import { Callout } from '../../ui/states'
import { toast } from '../../ui/toast'
import { useLaunches } from './launch-state'

export function reportWait({ agent }: LaunchView, { waits }: { waits?: boolean }): void {
  if (waits)
    toast(`The text for ${agent} waits`, { tone: 'warn', detail: 'It is sent when the open dialog has closed.' })
}

export function PromptDialog({ launch }: { launch: LaunchView }): ReactNode {
  const [text, setText] = useState('')
  const need = useLaunches().data?.launches.find((each) => each.launch === launch.launch)?.need
  return (
    <FormDialog
      title={`Send a prompt to ${launch.agent}`}
      description="It is pasted into the terminal, followed by Enter. While a dialog is open there, the prompt waits."
      action="Send"
      disabled={text.trim() === ''}
      onSubmit={async () => reportWait(launch, await askHost('terminals.submit', { launch: launch.launch, text }))}
    >
      {need === 'permission' && (
        <Callout tone="warn" icon={Hourglass}>
          It is asking for permission. The prompt is no answer to that request.
        </Callout>
      )}
      <TextArea
        label="Prompt"
        rows={8}
        value={text}
        onChange={setText}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit()
        }}
      />
    </FormDialog>
  )
}
