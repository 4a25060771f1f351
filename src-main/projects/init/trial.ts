import fs from 'node:fs'
import path from 'node:path'
import type { TrialState, TrialStep } from '@shared/api/settings'
import { commandLine } from '@shared/command-line'
import { OPERATOR } from '@shared/events'
import { Turns } from '../../base/async/turns'
import type { Call } from '../../base/calls/call'
import { statIfPresent } from '../../base/git/files'
import { removeWorktree } from '../../base/git/worktree'
import { explain } from '../../base/process/internal-error'
import type { ProgramResult } from '../../base/process/program'
import { projectSettingsOf } from '../../base/workspace/settings'
import { parseSettings, type SettingsValues } from '../../base/workspace/settings-file'
import type { Foundation } from '../../coordination/foundation'
import type { Targets } from '../../coordination/targets'
import { outputOf } from '../checks/checks'
import { type Layout, withCommits } from '../checks/layout'
import { Scratch } from '../checks/scratch'

interface TrialParts extends Foundation<'calls' | 'log'> {
  stateDir: string
  targets: Targets
}

type Show = (state: TrialState) => void

/** Runs the set-up and the gates of settings that do not apply yet, as a land would, in worktrees that go afterwards. */
export class SettingsTrials {
  readonly #turns = new Turns()
  readonly #folder: string

  constructor(private readonly parts: TrialParts) {
    this.#folder = path.join(parts.stateDir, 'checks', 'trial')
  }

  /** Never rejects. The last state shown is `over`. */
  async run(text: string, signal: AbortSignal, show: Show): Promise<void> {
    const { calls, log } = this.parts
    let state: TrialState = { steps: [], over: false }
    const change = (next: Partial<TrialState>): void => show((state = { ...state, ...next }))
    const error = { code: 'check_failed', message: 'A command failed in the trial.' }
    const describe = (): object => (state.steps.some(({ status }) => status === 'failed') ? { error } : {})
    const own = { agent: OPERATOR, tool: 'settings_trial', summary: 'Try the set-up and the gates', signal, describe }
    try {
      const values = parseSettings(Buffer.from(text))
      await calls.runOwn(own, (call) => {
        change({ call: call.id })
        return this.#turns.run(this.#folder, () => this.#try(values, call, (steps) => change({ steps })))
      })
      change({ over: true })
    } catch (cause) {
      const steps = state.steps.filter(({ status }) => status !== 'running')
      change({ over: true, steps, error: explain(cause, 'The trial', log) })
    }
  }

  async #try(values: SettingsValues, call: Call, show: (steps: TrialStep[]) => void): Promise<void> {
    const layout = await this.#layoutFor(values)
    const scratch = new Scratch(this.#folder)
    const ended: TrialStep[] = []
    const step = async (
      about: Pick<TrialStep, 'project' | 'gate' | 'command'>,
      work: () => Promise<ProgramResult | undefined>,
    ): Promise<boolean> => {
      const began = Date.now()
      show([...ended, { ...about, status: 'running' }])
      const result = await work()
      call.signal.throwIfAborted()
      const failure = result && (result.exitCode !== 0 || result.error) ? outputOf(result, scratch) : undefined
      const status = failure === undefined ? 'passed' : 'failed'
      ended.push({ ...about, status, output: failure, duration_ms: Date.now() - began })
      show([...ended])
      return failure === undefined
    }
    // A host that crashed in a trial has left its files.
    await this.#remove(layout)
    try {
      for (const placed of layout) {
        const project = placed.project.name
        const { worktree } = projectSettingsOf(values, project)
        const prepare = (): Promise<ProgramResult | undefined> => scratch.prepare(layout, placed, worktree, call)
        if (worktree.setup && !(await step({ project, command: commandLine(worktree.setup) }, prepare))) continue
        for (const { name, command, gate, projects, timeout_s } of values.checks) {
          if (!gate || projects?.includes(project) === false) continue
          const run = (): Promise<ProgramResult> =>
            call.run(project, { command, ...scratch.placeOf(placed), timeoutMs: timeout_s * 1000 })
          const about = { project, gate: name, command: commandLine(command) }
          await step(about, async () => (await prepare()) ?? run())
        }
      }
    } finally {
      await call.endBackground()
      await this.#remove(layout)
    }
  }

  async #layoutFor(values: SettingsValues): Promise<Layout> {
    const { targets } = this.parts
    const placed = targets.projects().map(async (project) => {
      const ref = await targets.refOf(project, projectSettingsOf(values, project.name).target)
      const commit = await targets.startOf(project, ref)
      return commit === null ? [] : [{ project, commit }]
    })
    return withCommits([], (await Promise.all(placed)).flat())
  }

  async #remove(layout: Layout): Promise<void> {
    const dirOf = ({ project }: Layout[number]): string => path.join(this.#folder, project.path)
    const made = layout.filter((placed) => statIfPresent(path.join(dirOf(placed), '.git')))
    await fs.promises.rm(this.#folder, { recursive: true, force: true, maxRetries: 3 })
    for (const placed of made) await removeWorktree(placed.project.repository, dirOf(placed))
  }
}
