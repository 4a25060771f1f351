import type { SettingsState } from '@shared/api/settings'
import { FileWarning, FlaskConical, Info } from 'lucide-react'
import { type ReactNode, use, useEffect, useState } from 'react'
import { create } from 'zustand'
import { useHostCommand, useHostQuery, useHostValue } from '../../api/hooks'
import { Button } from '../../ui/button'
import { CloseDialog, Dialog, openDialog } from '../../ui/dialog'
import { DiffView } from '../../ui/diff/view'
import { TextArea } from '../../ui/fields'
import { baseName, visible } from '../../ui/format'
import { patchBetween } from '../../ui/diff/patch'
import { Callout, ErrorNote, Loaded } from '../../ui/states'
import { toast } from '../../ui/toast'
import './settings.css'
import { TrialProgress } from './trial'

interface Draft {
  text: string
  /** The version on disk that the edits began from. */
  base: SettingsState
}

/** Edits outlast the dialog, so that a stray Escape loses none. */
const useUnsaved = create<{ draft?: Draft }>(() => ({}))

function ChangedOnDisk(props: { draft: Draft; now: SettingsState; onChoose: (draft: Draft) => void }): ReactNode {
  const { draft, now, onChoose } = props
  const choices = (
    <>
      <Button small onClick={() => onChoose({ text: now.text ?? '', base: now })}>
        Load that version
      </Button>
      <Button small onClick={() => onChoose({ text: draft.text, base: now })}>
        Keep my text
      </Button>
    </>
  )
  return (
    <>
      <Callout tone="warn" icon={FileWarning} action={choices}>
        The file has changed on disk since you began. Saving your text would undo this change:
      </Callout>
      <DiffView diff={patchBetween(baseName(now.file), draft.base.text ?? '', now.text ?? '')} />
    </>
  )
}

function Editor({ now, first, notes }: { now: SettingsState; first: string; notes: string[] }): ReactNode {
  const close = use(CloseDialog)
  const [opened] = useState<Draft>({ text: first, base: now })
  const draft = useUnsaved().draft ?? opened
  const { text, base } = draft
  const change = (next: Draft | undefined): void => useUnsaved.setState({ draft: next })
  const { error, warning } = useHostQuery('settings.check', { text }, { keepPrevious: true }).data ?? {}
  const [tried, setTried] = useState<{ text: string; attempt: number }>()
  const { data: trial, error: trialError } = useHostValue('settings.trial', tried)
  const isTrying = tried !== undefined && !trial?.over && !trialError
  const save = useHostCommand('settings.save', { quiet: true })
  const isNew = base.text === undefined
  const isOutdated = base.hash !== now.hash && !save.isPending && !save.isSuccess
  const leadsWithTrial = isNew && !trial?.over
  const leave = (): void => {
    close()
    change(undefined)
  }
  const saved = (): void => {
    leave()
    toast(`${baseName(now.file)} is saved, and applies now.`)
  }
  const progress = trial?.steps.length
  useEffect(() => {
    // Newer browsers answer with a promise, which an effect must not return.
    document.querySelector('.settings-trial')?.scrollIntoView({ block: 'nearest' })
  }, [progress, isTrying])

  const footer = (
    <>
      <Button onClick={leave}>Cancel</Button>
      {isTrying ? (
        <Button onClick={() => setTried(undefined)}>Stop the trial</Button>
      ) : (
        <Button
          acts
          icon={FlaskConical}
          variant={leadsWithTrial ? 'primary' : 'plain'}
          disabled={error !== undefined}
          onClick={() => setTried({ text, attempt: Date.now() })}
        >
          Try the set-up and gate
        </Button>
      )}
      <Button
        acts
        variant={leadsWithTrial ? 'plain' : 'primary'}
        busy={save.isPending}
        disabled={error !== undefined || isOutdated || isTrying}
        onClick={() => save.mutate({ text, hash: base.hash }, { onSuccess: saved })}
      >
        Save and trust
      </Button>
    </>
  )
  const description = isNew
    ? 'These settings fit what is committed here. Their commands run as you, and nothing is written until you save.'
    : 'Its checks, set-up commands and launchers run as you. Saving trusts all the text below.'
  return (
    <Dialog wide title={isNew ? 'Set up this workspace' : 'Settings'} description={description} footer={footer}>
      {isOutdated && <ChangedOnDisk draft={draft} now={now} onChoose={change} />}
      {notes.length > 0 && <Callout icon={Info}>{visible(notes.join(' '))}</Callout>}
      <TextArea
        mono
        className="settings-text"
        label={now.file}
        value={text}
        error={error && visible(error.message)}
        hint={warning && visible(warning)}
        onChange={(edited) => {
          change({ text: edited, base })
          if (!isTrying) setTried(undefined)
        }}
        readOnly={isTrying}
      />
      {trial && <TrialProgress trial={trial} />}
      {(save.error ?? trialError) && <ErrorNote error={save.error ?? trialError} />}
    </Dialog>
  )
}

function SettingsDialog(): ReactNode {
  const state = useHostQuery('settings.state', {})
  const isMissing = state.data?.text === undefined
  const proposal = useHostQuery('settings.propose', {}, { enabled: isMissing, still: true })
  const first = isMissing ? proposal.data?.text : state.data?.text
  if (state.data && first !== undefined)
    return <Editor now={state.data} first={first} notes={(isMissing && proposal.data?.notes) || []} />
  return (
    <Dialog wide title="Settings">
      <Loaded query={state}>{() => <Loaded query={proposal}>{() => null}</Loaded>}</Loaded>
    </Dialog>
  )
}

/** Where there is no file yet, it opens with the settings that `swarmdeck init` proposes. */
export function editSettings(): void {
  openDialog(<SettingsDialog />)
}
