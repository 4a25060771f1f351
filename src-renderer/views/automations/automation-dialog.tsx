import { type AutomationView, MINUTES_IN_A_WEEK } from '@shared/automations'
import { hashKey } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { LauncherField, useLauncher } from '../../entities/launch/launcher-field'
import { reveal } from '../../entities/navigation'
import { FormDialog } from '../../ui/dialog'
import { TextArea, TextField } from '../../ui/fields'
import { Callout } from '../../ui/states'
import { draftOf, TimingFields, timingOf, timingProblem } from './timing-fields'
import { numberProblem } from './words'

/** Makes an automation, or changes `before`. */
export function AutomationDialog({ before }: { before?: AutomationView }): ReactNode {
  const [prompt, setPrompt] = useState(before?.prompt ?? '')
  const [title, setTitle] = useState<string>()
  const [wanted, setWanted] = useState(before?.launcher)
  const [draft, setDraft] = useState(draftOf(before ?? {}))
  const [maxRuns, setMaxRuns] = useState(String(before?.maxRuns ?? ''))
  const [taskKey, setTaskKey] = useState(before?.targetTaskId ?? '')
  const [deadline, setDeadline] = useState(String(before?.timeoutMinutes ?? 60))
  const { launcher } = useLauncher(wanted)
  const hasLauncher = launcher !== undefined && launcher.name === (wanted ?? launcher.name)
  const deadlineProblem = numberProblem(deadline, MINUTES_IN_A_WEEK)
  const once = draft.kind === 'once'
  // Times that were not touched are not sent: sending them would schedule a finished one-shot automation again.
  const retimed = !before || hashKey([timingOf(draft)]) !== hashKey([timingOf(draftOf(before))])

  const save = async (): Promise<void> => {
    const fields = {
      prompt,
      title,
      launcher: launcher?.name ?? '',
      ...(retimed && timingOf(draft)),
      maxRuns: once ? 0 : Number(maxRuns),
      targetTaskId: taskKey,
      timeoutMinutes: Number(deadline),
    }
    const saved = await (before
      ? askHost('automations.update', { ...fields, automationId: before.automationId })
      : askHost('automations.create', fields))
    reveal('automation', saved.automationId)
  }

  return (
    <FormDialog
      wide
      title={before ? 'Edit the automation' : 'New automation'}
      action={before ? 'Save' : 'Create'}
      disabled={prompt.trim() === '' || !hasLauncher || Boolean(deadlineProblem ?? timingProblem(draft))}
      onSubmit={save}
    >
      <TextArea
        label="Prompt"
        rows={4}
        hint="A run can pause its own schedule, so say when there is no more to do."
        value={prompt}
        onChange={setPrompt}
      />
      <div className="automation-fields">
        <TextField
          label="Title"
          placeholder="The prompt's first line"
          value={title ?? before?.title ?? ''}
          onChange={setTitle}
        />
        <LauncherField wanted={wanted} onChange={setWanted} />
      </div>
      <TimingFields draft={draft} preview={retimed} onChange={setDraft} />
      {retimed && before && before.lifecycleStatus !== 'active' && (
        <Callout tone="warn">
          This automation {before.lifecycleStatus === 'paused' ? 'is' : 'has'} {before.lifecycleStatus}. Saving other
          times makes it active again.
        </Callout>
      )}
      <div className="automation-fields">
        {!once && (
          <TextField
            label="Most runs"
            type="number"
            min={1}
            placeholder="No limit"
            value={maxRuns}
            onChange={setMaxRuns}
          />
        )}
        <TextField
          required
          label="Deadline of a run (minutes)"
          type="number"
          step="any"
          min={0}
          error={deadlineProblem}
          value={deadline}
          onChange={setDeadline}
        />
        <TextField label="Task key" placeholder="None" value={taskKey} onChange={setTaskKey} />
      </div>
    </FormDialog>
  )
}
