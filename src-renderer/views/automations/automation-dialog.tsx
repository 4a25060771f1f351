import { type AutomationFields, type AutomationView, MAX_LINE_LENGTH, MINUTES_IN_A_WEEK } from '@shared/automations'
import { hashKey } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { LauncherField, useLauncher } from '../../entities/launch/launcher-field'
import { reveal } from '../../entities/navigation'
import { FormDialog } from '../../ui/dialog'
import { TextArea, TextField } from '../../ui/fields'
import { Callout } from '../../ui/states'
import { usePresent } from './present'
import { draftOf, TimingFields, timingOf, timingProblem } from './timing-fields'
import { numberProblem, wakeWarning } from './words'

/** Only what the operator changed is saved, so that it does not undo what somebody else has changed meanwhile. */
function changedFrom(before: AutomationView, fields: Partial<AutomationFields>): Partial<AutomationFields> {
  const was: Record<string, unknown> = {
    ...before,
    maxRuns: before.maxRuns ?? 0,
    targetTaskId: before.targetTaskId ?? '',
  }
  return Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== was[name]))
}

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
  const fields = {
    prompt,
    title,
    launcher: launcher?.name ?? '',
    maxRuns: once ? 0 : Number(maxRuns),
    targetTaskId: taskKey,
    timeoutMinutes: Number(deadline),
  }
  const timing = retimed && timingOf(draft)
  const present = usePresent(before)
  const warning = present && wakeWarning(present, { retimed, maxRuns: fields.maxRuns })

  const save = async (): Promise<void> => {
    const saved = await (before
      ? askHost('automations.update', { ...changedFrom(before, fields), ...timing, automationId: before.automationId })
      : askHost('automations.create', { ...fields, ...timing }))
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
          maxLength={MAX_LINE_LENGTH}
          value={title ?? before?.title ?? ''}
          onChange={setTitle}
        />
        <LauncherField wanted={wanted} onChange={setWanted} />
      </div>
      <TimingFields draft={draft} preview={retimed} onChange={setDraft} />
      <div className="automation-fields">
        {!once && (
          <TextField
            label="Most runs"
            type="number"
            min={1}
            max={Number.MAX_SAFE_INTEGER}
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
        <TextField
          label="Task key"
          placeholder="None"
          maxLength={MAX_LINE_LENGTH}
          value={taskKey}
          onChange={setTaskKey}
        />
      </div>
      {warning && <Callout tone="warn">{warning}</Callout>}
    </FormDialog>
  )
}
