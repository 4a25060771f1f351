import { MAX_AT_ONCE } from '@shared/launches'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { askHost } from '../../api/connection'
import { FormDialog, openDialog } from '../../ui/dialog'
import { Segmented, TextArea, TextField } from '../../ui/fields'
import { plural } from '../../ui/format'
import { reveal } from '../navigation'
import { useLaunches } from './launch-state'
import { LauncherField, useLauncher } from './launcher-field'
import { WithheldServers } from './mcp-servers'
import { taskFrom, tasksFrom } from './task-list'

const MODES = { one: 'One task', list: 'A list of tasks' }

interface Draft {
  text: string
  launcher?: string
  /** By launcher, because each program has its own names for models. */
  models: Record<string, string | undefined>
}

/** The draft outlasts the dialog, so that a stray Escape loses no prompt. */
const useDraft = create<Draft>()(
  persist((): Draft => ({ text: '', models: {} }), {
    name: 'swarmdeck.launch',
    partialize: ({ launcher, models }) => ({ launcher, models }),
  }),
)

export function openLaunchDialog(): void {
  openDialog(<LaunchDialog />)
}

function LaunchDialog(): ReactNode {
  const { text, launcher: wanted, models } = useDraft()
  const { launcher } = useLauncher(wanted)
  const model = (launcher && models[launcher.name]) ?? ''
  const [mode, setMode] = useState<'one' | 'list'>('one')
  const [projects, setProjects] = useState('')
  const [atOnce, setAtOnce] = useState<string>()
  const limit = useLaunches().data?.at_once
  const tasks = mode === 'list' ? tasksFrom(text) : [taskFrom(text)]

  const start = async (): Promise<void> => {
    if (!launcher) return
    const named = projects.split(',').flatMap((name) => name.trim() || [])
    const shared = {
      launcher: launcher.name,
      model: model.trim() || undefined,
      projects: named.length > 0 ? named : undefined,
    }
    if (atOnce !== undefined) await askHost('launches.limit', { at_once: Number(atOnce) })
    const [first] = await askHost('launches.add', { requests: tasks.map((task) => ({ ...task, ...shared })) })
    useDraft.setState({ text: '' })
    if (first) reveal('terminal', first.launch)
  }

  return (
    <FormDialog
      wide
      title="Start an agent"
      description="Each agent gets a worktree of its own, and starts connected."
      action={tasks.length > 1 ? `Start ${plural(tasks.length, 'agent')}` : 'Start'}
      disabled={text.trim() === '' || !launcher || launcher.problem !== undefined}
      onSubmit={start}
    >
      <Segmented label="How many" value={mode} options={MODES} onChange={setMode} />
      <TextArea
        label={mode === 'list' ? 'Tasks' : 'Task'}
        rows={7}
        placeholder={
          mode === 'list' ? 'One to a line. Each gets an agent.' : 'What should it do? The first line is the title.'
        }
        hint="A ticket id at the start, as in “BILL-42: …”, becomes the task key."
        value={text}
        onChange={(typed) => useDraft.setState({ text: typed })}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit()
        }}
      />
      <div className="launch-options">
        <LauncherField wanted={wanted} onChange={(name) => useDraft.setState({ launcher: name })} />
        <TextField
          label="Model"
          placeholder="Its default"
          hint="As the program names it."
          value={model}
          onChange={(typed) => launcher && useDraft.setState({ models: { ...models, [launcher.name]: typed } })}
        />
        <TextField label="Projects" placeholder="All, or: api, web" value={projects} onChange={setProjects} />
        <TextField
          required
          label="At work together"
          hint="The rest are queued."
          type="number"
          min={1}
          max={MAX_AT_ONCE}
          value={atOnce ?? String(limit ?? '')}
          onChange={setAtOnce}
        />
      </div>
      <WithheldServers />
    </FormDialog>
  )
}
