import { MAX_AT_ONCE } from '@shared/launches'
import type { Issue } from '@shared/pull-requests'
import { tasksInList } from '@shared/task-list'
import { MAX_TASKS_PER_ADD } from '@shared/tasks'
import { TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { askHost } from '../../../api/connection'
import { FormDialog, openDialog } from '../../../ui/dialog'
import { Segmented, Switch, TextArea, TextField } from '../../../ui/fields'
import { formatCount, plural } from '../../../ui/format'
import { Callout } from '../../../ui/states'
import { useLaunches } from '../../launch/launch-state'
import { LauncherField, useLauncher } from '../../launch/launcher-field'
import { WithheldServers } from '../../launch/mcp-servers'
import { reveal, showWholeView } from '../../navigation'
import { AfterPicker } from '../after-picker'
import { useCandidates } from '../rows'
import './add.css'
import { cycleIn, type Draft, keyIn, redraft, requestsFor } from './draft'
import { DraftList } from './draft-list'
import { IssueField } from './issue-field'

const MODES = { one: 'One task', list: 'A list of tasks' }

interface Form {
  mode: keyof typeof MODES
  text: string
  /** The items of `text`, read as a list. */
  drafts: Draft[]
  /** Of a single task. */
  key: string
  issue?: Issue
  after: string[]
  projects: string
  launcher?: string
  /** By launcher, because each program has its own names for models. */
  models: Record<string, string | undefined>
  unattended: boolean
}

const BLANK = {
  mode: 'one',
  text: '',
  drafts: [],
  key: '',
  issue: undefined,
  after: [],
  projects: '',
} satisfies Partial<Form>

/** The form outlasts the dialog, so that a stray Escape loses no prompt. */
const useForm = create<Form>()(
  persist((): Form => ({ ...BLANK, models: {}, unattended: false }), {
    name: 'swarmdeck.launch',
    partialize: ({ launcher, models }) => ({ launcher, models }),
  }),
)

function change(fields: Partial<Form>): void {
  useForm.setState(fields)
}

function setText(text: string): void {
  if (text.trim() === '' && useForm.getState().issue) change({ issue: undefined, key: '' })
  change({ text, drafts: redraft(useForm.getState().drafts, tasksInList(text).slice(0, MAX_TASKS_PER_ADD + 1)) })
}

function problemOf(drafts: Draft[]): string | undefined {
  if (drafts.length > MAX_TASKS_PER_ADD) return `A list may hold ${formatCount(MAX_TASKS_PER_ADD)} tasks at most.`
  const cycle = cycleIn(drafts).map(String)
  if (cycle.length === 0) return undefined
  return `Tasks ${new Intl.ListFormat('en-GB').format(cycle)} wait for each other, so none of them could start.`
}

export function openAddDialog(): void {
  openDialog(<AddDialog />)
}

function AddDialog(): ReactNode {
  const { mode, text, drafts, key, issue, after, projects, launcher: wanted, models, unattended } = useForm()
  const { launcher } = useLauncher(wanted)
  const model = (launcher && models[launcher.name]) ?? ''
  const [atOnce, setAtOnce] = useState<string>()
  const limit = useLaunches().data?.at_once
  const candidates = useCandidates(after)
  const isList = mode === 'list'
  const problem = isList ? problemOf(drafts) : undefined
  const requests = isList
    ? requestsFor(drafts)
    : [{ task: text.trim(), task_key: key.trim() || keyIn(text), issue, after }]

  const add = async (): Promise<void> => {
    if (!launcher) return
    const named = projects.split(',').flatMap((name) => name.trim() || [])
    const shared = {
      launcher: launcher.name,
      model: model.trim() || undefined,
      projects: named.length > 0 ? named : undefined,
      unattended,
    }
    if (atOnce !== undefined) await askHost('launches.limit', { at_once: Number(atOnce) })
    const [first, second] = await askHost('tasks.add', { tasks: requests.map((task) => ({ ...task, ...shared })) })
    change(BLANK)
    if (first && !second) reveal('task', first.task)
    else showWholeView('tasks')
  }

  return (
    <FormDialog
      wide
      title="Add tasks"
      action={requests.length > 1 ? `Add ${plural(requests.length, 'task')}` : 'Add'}
      disabled={!requests[0]?.task || !launcher || launcher.problem !== undefined || problem !== undefined}
      onSubmit={add}
    >
      <div className="row">
        <Segmented label="How many" value={mode} options={MODES} onChange={(chosen) => change({ mode: chosen })} />
        <span className="faint truncate">Each task gets an agent, in a worktree of its own.</span>
      </div>
      <TextArea
        hideLabel
        label={isList ? 'Tasks' : 'Task'}
        rows={isList ? 4 : 8}
        placeholder={
          isList
            ? 'Paste a list, with a task for each item. A ticket id at the start, as in “BILL-42: …”, becomes the task key.'
            : 'What should it do? The first line is the title.'
        }
        value={text}
        onChange={setText}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit()
        }}
      />
      {!isList && (
        <IssueField
          issue={issue}
          project={projects.split(',')[0]?.trim() || undefined}
          onRead={(read) => {
            setText(read.task)
            change({ key: read.task_key, issue: read.issue })
          }}
        />
      )}
      {isList && drafts.length > 0 && <DraftList drafts={drafts} onChange={(ordered) => change({ drafts: ordered })} />}
      {problem && (
        <Callout tone="danger" icon={TriangleAlert}>
          <p role="alert">{problem}</p>
        </Callout>
      )}
      <div className="add-options">
        <LauncherField wanted={launcher?.name} onChange={(name) => change({ launcher: name })} />
        <TextField
          label="Model"
          placeholder="Its default"
          value={model}
          onChange={(typed) => launcher && change({ models: { ...models, [launcher.name]: typed } })}
        />
        <TextField
          label="Projects"
          placeholder="All, or: api, web"
          value={projects}
          onChange={(typed) => change({ projects: typed })}
        />
        <TextField
          required
          label="At work together"
          title="How many agents work at a time. The other tasks are queued."
          type="number"
          min={1}
          max={MAX_AT_ONCE}
          value={atOnce ?? String(limit ?? '')}
          onChange={setAtOnce}
        />
        {!isList && (
          <>
            <TextField
              label="Key"
              placeholder={keyIn(text) ?? 'None'}
              value={key}
              onChange={(typed) => change({ key: typed })}
            />
            <div className="add-after">
              <AfterPicker
                label="Comes after"
                candidates={candidates}
                after={after}
                onChange={(chosen) => change({ after: chosen })}
              />
            </div>
          </>
        )}
      </div>
      <Switch
        label="Unattended: what needs your permission is denied, and the agent exits when it is done"
        checked={unattended}
        onChange={(checked) => change({ unattended: checked })}
      />
      <WithheldServers />
    </FormDialog>
  )
}
