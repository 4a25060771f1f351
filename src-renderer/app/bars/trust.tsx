import type { SettingsState } from '@shared/api/settings'
import { Failure } from '@shared/failure'
import { ShieldAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { CodeBlock } from '../../ui/code'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { FormDialog, openDialog } from '../../ui/dialog'
import { DiffView } from '../../ui/diff/view'
import { baseName, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { patchBetween } from '../../ui/diff/patch'
import { Bar, Callout, ErrorNote } from '../../ui/states'
import { toast } from '../../ui/toast'

function TrustDialog({ settings }: { settings: SettingsState }): ReactNode {
  const { file, text, trusted_text: trustedText, hash, error, warning } = settings
  const name = baseName(file)
  const removed = text === undefined && !error
  const trust = async (): Promise<void> => {
    await askHost('settings.trust', { hash })
    toast(removed ? 'The default settings apply now.' : `This version of ${name} applies now.`)
  }
  return (
    <FormDialog
      wide
      title={removed ? `Go on without ${name}?` : `Trust this ${name}?`}
      description={
        removed
          ? 'Its checks, reviews and other settings will no longer apply.'
          : 'Its checks, set-up commands and launchers run as you. Only this very version will apply: any later edit asks again.'
      }
      action={removed ? 'Use the defaults' : 'Trust this version'}
      disabled={error !== undefined}
      onSubmit={trust}
    >
      {error && <ErrorNote error={Failure.from(error)} />}
      {warning && (
        <Callout tone="warn" icon={ShieldAlert}>
          {visible(warning)}
        </Callout>
      )}
      {trustedText !== undefined && (
        <Section title="Since the version that you trusted">
          <DiffView diff={patchBetween(name, trustedText, text ?? '')} />
        </Section>
      )}
      {text !== undefined && (
        <Section title={file}>
          <CodeBlock text={text} />
        </Section>
      )}
    </FormDialog>
  )
}

function newsOf({ error, text, awaits_trust: awaited }: SettingsState): string {
  if (error) return 'cannot be read.'
  if (awaited) return 'is not trusted yet.'
  return text === undefined ? 'was removed.' : 'has changed.'
}

export function TrustBar(): ReactNode {
  const { data: settings } = useHostQuery('settings.state', {})
  // The dialog keeps the version that it opened with, so that an edit behind it is never trusted unread.
  const review = (): void => settings && openDialog(<TrustDialog settings={settings} />)
  const untrusted = settings?.trusted === false
  useCommands(APP_GROUPS.swarm, [
    { title: 'Review the settings file…', icon: ShieldAlert, enabled: untrusted, run: review },
  ])
  return (
    <>
      {untrusted && (
        <Bar tone="warn" icon={ShieldAlert} actions={[{ title: 'Review…', run: review }]}>
          <strong>
            {baseName(settings.file)} {newsOf(settings)}
          </strong>{' '}
          {settings.awaits_trust ? 'Lands wait until you trust it.' : 'The version that you trusted still applies.'}
        </Bar>
      )}
      {settings?.trusted && settings.warning && (
        <Bar tone="warn" icon={ShieldAlert}>
          {visible(settings.warning)}
        </Bar>
      )}
    </>
  )
}
