import type { Freshness } from '@shared/api/sync'
import type { Attention } from '@shared/attention'
import type { CallRow } from '@shared/calls'
import type { LaunchView } from '@shared/launches'
import { actorName } from '@shared/sentences'
import { passesByItself } from '@shared/pull-requests'
import type { TaskRow } from '@shared/tasks'
import type { SettingsValues } from '../../base/workspace/settings-file'
import { branchOf } from '../../coordination/targets'
import type { Branch } from '../../projects/checks/health-records'
import type { Worktree } from '../../projects/worktrees/worktree'
import { about } from './work-items'

// Longer than a compiler or a test runner usually says nothing.
const STUCK_MS = 60_000

export function redBranchItems({ project, ref, checks }: Branch): Attention[] {
  const branch = project === '.' ? branchOf(ref) : `${branchOf(ref)} of ${project}`
  return checks
    .filter(({ passed }) => !passed)
    .map(({ name, since: at, suspects, narrowing }) => {
      const culprit = narrowing || suspects.length > 1 ? undefined : suspects[0]
      const blame = culprit?.agent ? `has failed since ${actorName(culprit.agent)}’s land` : 'fails'
      const words = {
        text: `${branch} is red: the check “${name}” ${blame}`,
        title: culprit?.untrusted.title ?? branch,
      }
      return {
        key: `${project} ${ref} ${name}`,
        kind: 'red_branch',
        ...words,
        at,
        project,
        changeset: culprit?.changeset,
      }
    })
}

/** A remote that is out of reach is tried again. One that refuses needs a person. */
export function remoteItems(state: Freshness, hostStart: number): Attention[] {
  const { project, remote, synced_at } = state
  const error = [state.error, state.forge_error].find((one) => one && !passesByItself(one))
  if (!error) return []
  const words = { text: error.message, title: project === '.' ? remote : `${remote} of ${project}`, detail: error.hint }
  return [
    { key: `${project} remote`, kind: 'remote', ...words, at: synced_at ?? hostStart, project, dismissible: true },
  ]
}

export function setUpItem({ session, agent, setupProblem, changedAt }: Worktree, task: TaskRow | undefined): Attention {
  const words = { text: `${agent}’s worktree could not be set up`, detail: setupProblem, ...about(task, session) }
  return { key: `${session} setup`, kind: 'setup_failed', ...words, at: changedAt, session, agent, dismissible: true }
}

export function stuckItems({ id, agent, tool, summary, waiting_for, active_at }: CallRow, now: number): Attention[] {
  if (now - active_at < STUCK_MS) return []
  const how = waiting_for === undefined ? 'has been silent' : `has been waiting for ${waiting_for}`
  const text = `${agent}’s ${tool} ${how} for ${Math.floor((now - active_at) / 60_000)} min`
  return [{ key: `${id} stuck`, kind: 'stuck', text, title: summary, at: active_at, call: id, agent }]
}

export function unheardItem({ id, agent, tool, summary, error, ended_at, active_at }: CallRow): Attention {
  const text = `${agent} never heard that its ${tool} failed${error ? `: ${error.message}` : ''}`
  const at = ended_at ?? active_at
  return { key: `${id} unheard`, kind: 'unheard', text, title: summary, at, call: id, agent, dismissible: true }
}

export function dayBudgetItem(spent: string, at: number): Attention {
  const words = { text: `${spent} No agent starts until tomorrow.`, title: 'The day’s budget' }
  return { key: `day ${at}`, kind: 'day_budget', ...words, at, dismissible: true }
}

/** An operator who has set a budget must not believe in one that binds nothing. */
export function noCostItems(launches: readonly LaunchView[], limits: SettingsValues['budget']): Attention[] {
  if (limits.tokens_per_task !== undefined || (limits.usd_per_task ?? limits.usd_per_day) === undefined) return []
  const unbound = launches.filter(({ usage }) => usage && usage.usd === undefined)
  return [...new Map(unbound.map(({ launcher, at }) => [launcher, at]))].map(([launcher, at]) => ({
    key: `${launcher} no_cost`,
    kind: 'no_cost',
    text: `A launch of ${launcher} reports tokens but no cost, so your budget in dollars cannot halt it`,
    title: launcher,
    detail: 'Add budget.tokens_per_task to swarmdeck.yaml.',
    at,
    dismissible: true,
  }))
}
