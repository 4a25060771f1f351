import { stripVTControlCharacters } from 'node:util'
import type { OperatorClient } from '@shared/api/client'
import { stepTitle, type TrialState, type TrialStep } from '@shared/api/settings'
import { Failure } from '@shared/failure'
import { say } from './invocation'

// How often a long step says what it printed last.
const SIGN_OF_LIFE_MS = 10_000
const MAX_LINE_LENGTH = 100

function endOf({ status, duration_ms = 0, output = '' }: TrialStep): string {
  const ending = `  ${status === 'passed' ? 'passed' : 'FAILED'} after ${(duration_ms / 1000).toFixed(1)} s`
  return [ending, output.replace(/^(?=.)/gm, '    ')].filter(Boolean).join('\n')
}

/** Tries settings, and tells of each step as it begins and ends. Throws if the trial is cancelled. */
export function showTrial(operator: OperatorClient, text: string): Promise<TrialStep[]> {
  let last: TrialState = { steps: [], over: false }
  const sayLastLine = async (): Promise<void> => {
    if (last.call === undefined) return
    const { lines } = await operator.request('calls.get', { id: last.call })
    const output = lines.find(({ state }) => state === 'running')?.output ?? ''
    const line = stripVTControlCharacters(output)
      .trim()
      .split(/[\r\n]/)
      .at(-1)
    if (!last.over) say(`  still running${line ? `: ${line.trim().slice(0, MAX_LINE_LENGTH)}` : ''}`)
  }
  // If the host is lost, the subscription says so.
  const timer = setInterval(() => void sayLastLine().catch(() => {}), SIGN_OF_LIFE_MS)
  say('Trying it in a scratch worktree. Ctrl+C cancels, and nothing is written.')
  return new Promise<TrialStep[]>((resolve, reject) => {
    const receive = (state: TrialState): void => {
      for (const [index, step] of state.steps.entries()) {
        const before = last.steps[index]?.status
        if (!before) say(`${stepTitle(step)}: ${step.command}`)
        if (step.status !== 'running' && step.status !== before) say(endOf(step))
      }
      last = state
      if (state.error) reject(Failure.from(state.error))
      else if (state.over) resolve(state.steps)
    }
    operator.subscribe('settings.trial', { text }, receive, reject)
  }).finally(() => clearInterval(timer))
}
