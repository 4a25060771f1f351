// What a task's agent is told about its branch. All of it travels as untrusted text.
import { BY_HOST, HOST } from '@shared/events'
import { type ForgeCheck, type ForgeComment, unanswered } from '@shared/pull-requests'
import { firstAndRest, shortCommit } from '@shared/sentences'
import type { Mailbox } from '../../coordination/notices/mailbox'
import { branchOf } from '../../coordination/targets'
import { baseRefOf, type PullRequest } from './pull-request'

// Three messages ride on one result, which has room for 32 KiB.
const MAX_MESSAGE_LENGTH = 8000
const VERDICTS = { approved: 'approves', changes_requested: 'asks for changes' }

export interface News {
  isHandedOver?: boolean
  /** Its pull request was closed, or its branch deleted, with no merge. That is somebody's decision, so it wakes nobody. */
  isGivenUp?: boolean
  conflicts?: readonly string[]
  failed?: readonly ForgeCheck[]
  comments?: readonly ForgeComment[]
}

/** Line by line, so that no text can pass for the next item or for the host's own words. */
function quoted(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/^/gm, '> ')
}

function checkText({ name, summary, url }: ForgeCheck): string {
  return [`The check ${JSON.stringify(name)} has failed.`, summary && quoted(summary), url].filter(Boolean).join('\n')
}

function commentText({ author, verdict, path, line, text, url }: ForgeComment): string {
  const place = path === undefined ? '' : ` on ${JSON.stringify(path)}${line ? `, line ${line}` : ''}`
  const rest = url && text.endsWith('…') ? `\nAll of it is at ${url}` : ''
  const quote = text && `:\n${quoted(text)}${rest}`
  return `${JSON.stringify(author)} ${verdict ? VERDICTS[verdict] : 'comments'}${place}${quote || '.'}`
}

function givenUpText({ closed, ref, fork, head = '' }: PullRequest, name: string): string {
  if (!closed) return `Your ${name} was closed with no merge. Another land would open a new one.`
  const range = `${fork ? `${shortCommit(fork)} ` : ''}${shortCommit(head)}`
  return (
    `Your branch ${branchOf(ref)} was deleted, and no merge of it was found. A land from now on goes to a new branch, ` +
    `which lacks that work. If yours builds on it, land it too: "git diff ${range}" shows it.`
  )
}

export function tell(mailbox: Mailbox, one: PullRequest, news: News): void {
  const { conflicts = [], failed = [], comments = [] } = news
  const name = one.forge ? `pull request #${one.forge.number}` : `branch ${branchOf(one.ref)}`
  const wayBack =
    one.taskKey === undefined ? `target_ref "${branchOf(one.ref)}"` : `task_key ${JSON.stringify(one.taskKey)}`
  const again = news.isHandedOver ? '' : ` If your session has ended, call task_start with ${wayBack} first.`
  const post = (text: string, more?: { needs_nothing: true }): void => {
    const about = { agent: HOST, changeset: one.changesets.at(-1), ...more }
    mailbox.post(one.agent, { ...about, untrusted: { title: one.title, text } }, BY_HOST)
  }
  if (news.isHandedOver)
    post(`This task has the ${name} already. You go on from its commits, and your lands add to it.`, {
      needs_nothing: true,
    })
  if (news.isGivenUp) post(givenUpText(one, name), { needs_nothing: true })
  if (conflicts.length > 0) {
    const files = firstAndRest(conflicts.map((file) => JSON.stringify(file)))
    const mend = 'Call task_sync with from_target: true, mend the conflicts, and land again.'
    post(`Your ${name} no longer merges into ${branchOf(baseRefOf(one))}, because of ${files}. ${mend}${again}`)
  }
  const isPraise = failed.length === 0 && comments.every(({ verdict, text }) => verdict === 'approved' && !text)
  const needsNothing = isPraise || news.isGivenUp
  const next = needsNothing
    ? ''
    : ` If it calls for a change, make that and land again, which updates the pull request.${again}`
  const bundles: string[] = []
  for (const item of [...failed.map(checkText), ...comments.map(commentText)]) {
    const last = bundles.at(-1)
    if (last === undefined || last.length + item.length > MAX_MESSAGE_LENGTH) bundles.push(item)
    else bundles.splice(-1, 1, `${last}\n\n${item}`)
  }
  for (const bundle of bundles)
    post(
      `News of your ${name}, in other people's words.${next}\n\n${bundle}`,
      needsNothing ? { needs_nothing: true } : undefined,
    )
}

/** What an agent that takes over a branch must know. */
export function openNewsOf({ conflicts, forge }: PullRequest): News {
  const failed = forge?.checks.filter(({ state }) => state === 'failed')
  return { conflicts, failed, comments: unanswered(forge?.comments ?? []) }
}
