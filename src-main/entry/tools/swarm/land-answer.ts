import type { ChangesetView } from '@shared/changesets'
import { CHECKOUT } from '@shared/events'
import type { ErrorInfo } from '@shared/failure'
import { firstAndRest } from '@shared/sentences'
import { type Changeset, changesetView } from '../../../landing/changesets/changeset'
import { NOTHING_TO_LAND } from '../../../landing/changesets/draft'
import type { SinceBase } from '../../../landing/gate-suspects'
import { MAX_WAIT_S } from '../../../landing/progress'
import type { Answer } from '../tool'
import { conflictAdvice } from './conflict-advice'
import { adviceForOthers, commentAdvice, reviewsShown, waitAdvice } from './review-advice'

const NOT_ERRORS = new Set(['landed', 'stopped', 'waiting'])

interface Advice {
  headline: string
  guidance?: string
  /** `needs` names the arguments that only the agent can add. */
  next?: { tool: string; arguments: object; needs?: string[] }
}

/** What decides which calls the agent can make now. */
export interface Circumstances {
  mayForce: boolean
  /** The changeset's session, unless that has ended. */
  liveSession?: string
  /** For a changeset that failed a gate. */
  sinceBase?: SinceBase
  /** Why the forge does not have a land's pull request, or not its last state. */
  forgeError?: ErrorInfo
}

function count(items: readonly unknown[] | undefined, noun: string): string {
  return `${items?.length ?? 0} ${noun}${items?.length === 1 ? '' : 's'}`
}

/** Only a live session of this machine has an agent to write to, and only a land can be synced to. */
function waysToLook({ stopped_by: stops = [] }: ChangesetView, canSync: boolean): string {
  const canWrite = stops.some(
    ({ commit, agent }) => commit === undefined && agent && agent !== CHECKOUT && !agent.includes('@'),
  )
  return [
    'Read stopped_by, which the notices repeat. ',
    canWrite ? 'who lists the files that others have in hand, and send_message lets you agree with them. ' : '',
    canSync && stops.some(({ commit }) => commit !== undefined) ? 'task_sync brings in what has landed. ' : '',
  ].join('')
}

function afterFailedGate({ liveSession: session, sinceBase }: Circumstances): Omit<Advice, 'headline'> {
  if (!sinceBase?.commits) return { guidance: "Read the check's output, mend your work, and land it again." }
  const { commits, suspects } = sinceBase
  const named = suspects.map(({ commit, agent }) => `${commit.slice(0, 10)}${agent ? ` by ${agent}` : ''}`)
  const ran = `The check ran on your work merged with ${commits === 1 ? 'a commit' : `${commits} commits`} that landed after your base. `
  const blame = named.length > 0 ? `These touch the failure: ${named.join(', ')} (see suspects). ` : ''
  const catchUp = session ? 'Call task_sync to get the same code' : 'Call task_start to begin from the present branch'
  return {
    guidance: `${ran}${blame}${catchUp}, read the check's output, mend your work, and land it again.`,
    next: session ? { tool: 'task_sync', arguments: { session } } : undefined,
  }
}

function mendingOf(
  { changeset, status, conflicts = [] }: ChangesetView,
  source: Changeset['source'],
  session?: string,
): Omit<Advice, 'headline'> {
  const more = conflictAdvice(conflicts)
  if (source === 'worktree' && session) {
    const guidance = `Call task_sync, mend the marked files in your worktree, and land again.${more}`
    return { guidance, next: { tool: 'task_sync', arguments: { session } } }
  }
  // A stopped changeset's files are read as they were sent.
  const inPart =
    status === 'conflict'
      ? ', or, if you have read_file, with "replace" on the merged file that it shows given "changeset"'
      : ''
  return {
    guidance: `Call resolve_and_land with "resolutions" for the conflicting files alone: each whole${inPart}. The rest of the changeset is kept.${more}`,
    next: { tool: 'resolve_and_land', arguments: { changeset }, needs: ['resolutions'] },
  }
}

function afterPush({ pull_request: pull, compare_url }: ChangesetView, { forgeError }: Circumstances): string {
  if (pull && pull.state !== 'open') return `Its pull request #${pull.number} has been ${pull.state}.`
  if (pull)
    return `Its pull request #${pull.number} is open. Do not merge it. Failed checks, comments and conflicts reach you as messages.`
  if (forgeError)
    return 'Its pull request could not be opened yet: see pull_request_error. Swarmdeck opens it when it can, so do not land again. Tell your user.'
  return `It reaches the target by a pull request, which can be opened${compare_url === undefined ? '' : ' at compare_url'} now. Tell your user.`
}

function adviceFor(view: ChangesetView, source: Changeset['source'], circumstances: Circumstances): Advice {
  const { mayForce, liveSession: session } = circumstances
  const { changeset, status } = view
  const again = { tool: 'commit_and_land', arguments: { changeset } }
  switch (status) {
    case 'landed': {
      const landed = `Landed ${count(view.files_changed, 'file')}`
      if (view.pull_request_into === undefined) return { headline: `${landed}.` }
      const pushed = view.files_changed.length > 0 ? landed : 'Landed a merge'
      return {
        headline: `${pushed} on the task's own branch, which is pushed.`,
        guidance: afterPush(view, circumstances),
      }
    }
    case 'stopped': {
      const headline = `NOT LANDED: stopped by ${count(view.stopped_by, 'overlap')}. The changes are kept.`
      if (view.would_conflict) {
        const { guidance, next } = mendingOf(view, source, session)
        return {
          headline,
          guidance: `Read stopped_by. Force cannot help: the files of would_conflict do not merge. ${guidance}`,
          next,
        }
      }
      const read = waysToLook(view, session !== undefined)
      const drop = 'If your work is no longer needed, withdraw it; if it must change, send the changed work.'
      return mayForce
        ? {
            headline,
            guidance: `${read}If yours should land as it is, call again with force: true. ${drop}`,
            next: { ...again, arguments: { changeset, force: true } },
          }
        : {
            headline,
            guidance: `${read}Here only the operator can force. Call again once the overlap has gone. ${drop}`,
            next: again,
          }
    }
    case 'queued':
    case 'waiting':
      return (
        commentAdvice(view) ?? {
          headline: `Not landed yet: waiting for ${view.waiting_for}${view.behind ? `, behind your ${view.behind}` : ''}.`,
          guidance: waitAdvice(view),
          next: { tool: 'changeset_status', arguments: { changeset, wait_s: MAX_WAIT_S } },
        }
      )
    case 'conflict': {
      const headline = `NOT LANDED: ${count(view.conflicts, 'file')} would not merge. In each hunk, "ours" is the target.`
      return { headline, ...mendingOf(view, source, session) }
    }
    case 'failed_checks':
      return {
        headline: 'NOT LANDED: a check failed.',
        ...afterFailedGate(circumstances),
      }
    case 'failed':
      if (view.error?.code === NOTHING_TO_LAND) {
        return {
          headline: 'NOT LANDED: there is nothing left to land.',
          guidance:
            'Somebody else has made the same changes. Withdraw this changeset, and call task_end if you are done.',
          next: { tool: 'withdraw', arguments: { changeset } },
        }
      }
      return {
        headline: 'NOT LANDED: the land failed.',
        guidance: 'Your changes are kept. Once the cause is mended, send this changeset again; else withdraw it.',
        next: again,
      }
    case 'reverted':
      return {
        headline: 'This changeset landed, and was then reverted.',
        guidance: 'Find out why before you send the work anew, and give it a new request_id if it had one.',
      }
    case 'superseded':
      return { headline: 'This changeset was superseded.', guidance: 'Later work has taken its place.' }
    default:
      return {
        headline: `This changeset was ${status}.`,
        guidance: 'It will not land. If the work is still needed, send it anew.',
      }
  }
}

function joinedNote({ joined }: ChangesetView): string {
  return joined
    ? ` In ${count(joined, 'file')}, your additions were joined with the target's: see merged_structurally.`
    : ''
}

function supersededNote({ superseded = [] }: ChangesetView): string {
  if (superseded.length === 0) return ''
  const leftOut = [...new Set(superseded.flatMap((one) => one.left_out))]
  const note = ` It takes the place of ${firstAndRest(superseded.map((one) => one.changeset))}, which will not land.`
  return leftOut.length === 0
    ? note
    : `${note} That leaves out your earlier changes to ${count(leftOut, 'file')}: see left_out, and send them again if they are still meant.`
}

/** For a call that was cancelled after its changeset had been stored. */
export function keptAnswer(answer: Answer, { id }: Changeset): Answer {
  const headline = `This call was cancelled, but its changeset ${id} is kept and will still land, also after a restart.`
  const guidance = `${headline} changeset_status says what became of it, and withdraw gives it up.`
  return { ...answer, headline, data: { ...answer.data, kept: true, guidance } }
}

/** The answer that every tool gives about a changeset. Only its own agent is shown its stops as notices. */
export function landAnswer(changeset: Changeset, asker: string, circumstances: Circumstances): Answer {
  const full = changesetView(changeset)
  // Only a branch that is busy with another batch's checks keeps a changeset in the queue for long.
  const view: ChangesetView = full.status === 'queued' ? { ...full, status: 'waiting', waiting_for: 'checks' } : full
  const { headline, guidance, next } = adviceFor(view, changeset.source, circumstances)
  const { status, landed, target_ref, files_changed } = view
  const { commits, rebased, stopped_by, waiting_for, conflicts, checks, error, by, reason } = view
  const more = { commits, rebased, stopped_by, waiting_for, conflicts, checks, error, by, reason }
  const isOwn = asker === changeset.agent
  return {
    headline: headline + joinedNote(view) + supersededNote(view),
    isError: !NOT_ERRORS.has(status),
    data: {
      status,
      landed,
      changeset: changeset.id,
      ...more,
      suspects: circumstances.sinceBase?.suspects.length ? circumstances.sinceBase.suspects : undefined,
      would_conflict: view.would_conflict,
      behind: view.behind,
      superseded: view.superseded,
      reviews: reviewsShown(view),
      guidance: isOwn || landed ? guidance : adviceForOthers(view),
      ...(isOwn && { next }),
      target_ref,
      pull_request_into: view.pull_request_into,
      compare_url: view.compare_url,
      pull_request: view.pull_request,
      pull_request_error: circumstances.forgeError,
      merged_from_older: view.merged_from_older,
      merged_structurally: view.joined?.map(({ path }) => path),
      files_changed,
    },
    ...(isOwn && { session: changeset.session, mustTell: stopped_by, omitFromText: ['stopped_by'] }),
  }
}
