import type { ChangesetView, WaitReason } from '@shared/changesets'
import type { Notice } from '@shared/notices'
import type { Output } from './invocation'
import { counted, oneLine } from './terminal-text'

const MAX_LISTED = 10

const AWAITED: Record<WaitReason, string> = {
  checks: 'its checks',
  review: 'a review',
  checkout: 'the checkout',
  pause: '"swarmdeck resume"',
  trust: '"swarmdeck trust"',
}

function overlapLine({ level, agent, untrusted }: Notice): string {
  const about = untrusted.other_path ?? untrusted.path ?? untrusted.task_key ?? untrusted.title ?? ''
  return `${level.replace('_', ' ')}${agent ? `, with ${agent}` : ''}: ${about}`
}

function headline(view: ChangesetView): string {
  const { changeset, status, waiting_for } = view
  if (status === 'landed')
    return `${changeset} landed on ${view.target_ref}: ${counted(view.files_changed.length, 'file')} by ${view.agent}.`
  if (waiting_for)
    return `${changeset} has not landed yet. It waits for ${AWAITED[waiting_for]}, and then lands by itself.`
  if (status === 'conflict')
    return `${changeset} has not landed: it conflicts with ${view.target_ref}. ${view.reverts ? 'Resolve that' : 'Its agent can resolve that, or you can'} in the window.`
  if (status === 'failed_checks') return `${changeset} has not landed: it fails a check.`
  return status === 'failed' ? `${changeset} could not land.` : `${changeset} is ${status}.`
}

function particulars(view: ChangesetView): string[] {
  return [
    ...(view.commits ?? []).map(({ project, commit }) => (project === '.' ? commit : `${commit} in ${project}`)),
    ...[view.pull_request?.url ?? view.compare_url].filter((address) => address !== undefined),
    ...(view.stopped_by ?? []).map(overlapLine),
    ...(view.conflicts ?? []).map(({ path, kind }) => `${path} (${kind})`),
    ...(view.checks ?? []).filter((check) => !check.passed).map((check) => `${check.name} failed`),
    ...[view.reason, view.error?.message].filter((text) => text !== undefined),
  ]
}

/** Where a changeset stands after a command. That has failed unless the status is `wanted`, or on its way there. */
export function changesetOutput(view: ChangesetView, wanted: ChangesetView['status']): Output {
  const lines = particulars(view).map((line) => `  ${oneLine(line, 300)}`)
  if (lines.length > MAX_LISTED) lines.splice(MAX_LISTED, Infinity, `  and ${lines.length - MAX_LISTED} more`)
  return {
    json: view.landed ? view : { ...view, guidance: headline(view) },
    text: [headline(view), ...lines].join('\n'),
    failed: view.status !== wanted && view.status !== 'waiting' && view.status !== 'queued',
  }
}
