import { lineCommentText } from '@shared/reviews'
import { hasEnded, type TaskStory } from '@shared/tasks'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { askHost } from '../../../api/connection'
import { useHostQuery } from '../../../api/hooks'
import { openDialog } from '../../../ui/dialog'
import type { SentComment } from '../../../ui/diff/comments'
import { type Draft, forgetDrafts } from '../../../ui/diff/drafts'
import { keptLists } from '../../../ui/diff/kept-lists'
import { DiffPane } from '../../../ui/diff/pane'
import { plural } from '../../../ui/format'
import { toast, toastError } from '../../../ui/toast'
import { commentsOn } from '../../changeset/review/commented-diff'
import { ContinueDialog } from '../dialogs'
import { changesetOf } from './story'

const MOST = { tasks: 100, comments: 200 }
/** Comments that went as messages. Those in a review are kept with their changeset. */
const messaged = keptLists<SentComment>('swarmdeck.sent', MOST.tasks)

function textOf(drafts: readonly Draft[]): string {
  return ['Comments on your changes:', ...drafts.map(lineCommentText)].join('\n')
}

function markSent(task: string, drafts: readonly Draft[]): void {
  messaged.update(task, (all) => [...all, ...drafts.map((draft) => ({ ...draft, by: 'You' }))].slice(-MOST.comments))
  forgetDrafts(task, drafts)
}

/** As a review while the task's changeset waits for one, and else as a message. */
async function deliver(story: TaskStory, agent: string, drafts: Draft[]): Promise<void> {
  const changeset = changesetOf(story)
  const comments = plural(drafts.length, 'comment')
  if (changeset?.waiting_for === 'review') {
    await askHost('changesets.review', { changeset: changeset.changeset, verdict: 'comment', lines: drafts })
    forgetDrafts(story.task, drafts)
    return toast(`${comments} sent to ${agent}`)
  }
  const { away } = await askHost('messages.send', { to: [agent], text: textOf(drafts) })
  markSent(story.task, drafts)
  toast(away ? `${comments} kept for ${agent}, not running now` : `${comments} sent to ${agent}`)
}

/** The task's live diff. Comments on it reach its agent, or the next one if that has gone. */
export function TaskChanges({ story }: { story: TaskStory }): ReactNode {
  const { task, status, agent, actions, changesets } = story
  const { mutate, isPending } = useMutation({
    mutationFn: ({ to, drafts }: { to: string; drafts: Draft[] }) => deliver(story, to, drafts),
    onError: toastError,
  })
  const needsAgent = hasEnded(status) || actions.includes('continue') || agent === undefined
  const run = (drafts: Draft[]): void => {
    if (drafts.length === 0) toast('Click a line’s number, and write a comment first', { tone: 'neutral' })
    else if (!needsAgent) mutate({ to: agent, drafts })
    else openDialog(<ContinueDialog row={story} said={textOf(drafts)} onSent={() => markSent(task, drafts)} />)
  }
  return (
    <DiffPane
      subject={task}
      query={useHostQuery('tasks.diff', { task })}
      empty={hasEnded(status) ? 'It changed nothing.' : 'It has changed nothing yet.'}
      sent={[...commentsOn(changesets), ...messaged.useList(task)]}
      sending={{ title: needsAgent ? 'Continue with comments' : 'Send comments', busy: isPending, run }}
    />
  )
}
