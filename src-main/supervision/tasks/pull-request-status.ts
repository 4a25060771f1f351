import { passesByItself, type PullRequestView, unanswered } from '@shared/pull-requests'
import { firstAndRest, shortCommit } from '@shared/sentences'
import type { Standing } from '@shared/tasks'

type Status = Pick<Standing, 'status' | 'why' | 'need'>

function nameOf({ number, branch }: PullRequestView): string {
  return number === undefined ? `Its branch ${branch}` : `Its pull request #${number}`
}

/** A reviewer's last verdict stands until that reviewer gives another. */
function objectors({ comments }: PullRequestView): string[] {
  const verdicts = unanswered(comments).filter(({ verdict }) => verdict)
  const last = new Map(verdicts.map(({ author, verdict }) => [author, verdict]))
  return [...last].flatMap(([author, verdict]) => (verdict === 'changes_requested' ? [author] : []))
}

/** What only more work on the branch can settle. */
function troubleOf(one: PullRequestView): Omit<Status, 'status'> | undefined {
  const failed = one.checks.filter(({ state }) => state === 'failed').map(({ name }) => name)
  const base = one.stacked_on ?? one.into
  if (one.conflicts.length > 0)
    return {
      need: 'conflict',
      why: `${nameOf(one)} no longer merges into ${base}, because of ${firstAndRest(one.conflicts)}.`,
    }
  if (failed.length > 0)
    return { need: 'review', why: `${nameOf(one)} has failed its checks: ${firstAndRest(failed)}.` }
  const asking = objectors(one)
  return asking.length > 0
    ? { need: 'review', why: `${nameOf(one)} needs changes, says ${firstAndRest(asking)}.` }
    : undefined
}

/** The status of a task whose work is all on open branches. With `hasAgent`, somebody is there to mend them. */
export function whileOpen(all: readonly PullRequestView[], hasAgent: boolean): Status | undefined {
  const statuses = all
    .filter(({ state }) => state === 'open')
    .map((one): Status => {
      const trouble = troubleOf(one)
      if (trouble)
        return hasAgent
          ? { status: 'waiting', why: `${trouble.why} Its agent has been told.` }
          : { status: 'needs_you', ...trouble }
      if (one.number === undefined && one.error) {
        const why = `${nameOf(one)} is pushed, but has no pull request yet. ${one.error.message}`
        return passesByItself(one.error) ? { status: 'waiting', why } : { status: 'needs_you', need: 'review', why }
      }
      const commenters = [
        ...new Set(
          unanswered(one.comments)
            .filter(({ text }) => text)
            .map(({ author }) => author),
        ),
      ]
      const commented = commenters.length > 0 ? ` It has new comments by ${firstAndRest(commenters)}.` : ''
      const stacked = one.stacked_on === undefined ? '' : `, after ${one.stacked_on}`
      return { status: 'waiting', why: `${nameOf(one)} waits to be merged into ${one.into}${stacked}.${commented}` }
    })
  return statuses.find(({ status }) => status === 'needs_you') ?? statuses[0]
}

/** The status of a task whose branches are all over. Only the last branch of each project counts. */
export function whenOver(all: readonly PullRequestView[]): Status | undefined {
  const latest = [...new Map(all.map((one) => [one.project, one])).values()]
  const [lost, last] = [latest.find(({ state }) => state === 'closed'), all.at(-1)]
  if (!lost) return last && { status: 'landed', why: `${nameOf(last)} was merged into ${last.into}.` }
  const how =
    lost.closed_at === undefined
      ? 'was closed with no merge'
      : `was deleted at ${shortCommit(lost.head ?? '')}, and no merge was found`
  return { status: 'unlanded', why: `${nameOf(lost)} ${how}.` }
}
