import { shortCommit } from '@shared/sentences'
import type { TaskStory } from '@shared/tasks'
import { MessageCircleQuestion, ShieldQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../../api/connection'
import { type Action, ActionButtons } from '../../../ui/actions'
import { Named } from '../../../ui/agent-name'
import { useCommands } from '../../../ui/commands'
import { Confirm, openDialog } from '../../../ui/dialog'
import { visible } from '../../../ui/format'
import { Callout } from '../../../ui/states'
import { RelativeTime } from '../../../ui/time'
import { changesetActions } from '../../changeset/actions'
import { ItemLink } from '../../item-link'
import { reveal } from '../../navigation'
import { usePermissions } from '../../permission/request'
import { UsageText } from '../../usage/usage'
import { AnswerForm } from '../answer'
import { taskActions } from '../actions'
import { TASK_TONES } from '../status'
import { mergeActions } from './merge-dialog'
import { changesetOf, useQuestions } from './story'

function askToExtend({ task }: TaskStory): void {
  openDialog(
    <Confirm
      title="Allow this task its budget once more?"
      description="Its agent goes on where it was halted."
      action="Allow"
      onConfirm={() => askHost('budgets.extend', { task })}
    />,
  )
}

/** What settles the task's present state, besides the task's own actions, whose keys come first. */
function useSettling(story: TaskStory): Action[] {
  const request = usePermissions().find(({ agent }) => agent === story.agent)
  const changeset = changesetOf(story)
  const taken = taskActions(story).map(({ keys }) => keys)
  const actions = (changeset ? changesetActions(changeset, story.task) : []).map((action) =>
    taken.includes(action.keys) ? { ...action, keys: undefined } : action,
  )
  actions.push(...mergeActions(story))
  if (story.need === 'budget') actions.push({ title: 'Allow as much again', acts: true, run: () => askToExtend(story) })
  if (request)
    actions.push({
      title: 'See the request',
      icon: ShieldQuestion,
      run: () => reveal('permission', request.permission),
    })
  return actions
}

function OpenQuestions({ task }: { task: string }): ReactNode {
  const open = useQuestions(task).filter(({ closed_at }) => closed_at === undefined)
  return open.map(({ question, agent, text }) => (
    <Callout key={question} tone="warn" icon={MessageCircleQuestion}>
      <div className="stack" role="group" aria-label={`Question of ${agent}`}>
        <p className="prose">
          <strong>
            <Named text={agent} /> asks:
          </strong>{' '}
          {visible(text)}
        </p>
        <AnswerForm question={question} />
      </div>
    </Callout>
  ))
}

/** Why the task has its status, and what waits for the operator. */
export function Standing({ story }: { story: TaskStory }): ReactNode {
  const { task, status, need, why, agent, stuck_behind, commits, usage, updated_at } = story
  const actions = useSettling(story)
  useCommands('Task', actions)
  const commit = commits.at(-1)?.commit
  return (
    <div className="stack task-standing">
      <div className="row task-why" data-tone={TASK_TONES[status]}>
        <p className="prose grow" role="status">
          {need === 'question' ? 'It waits for your answer.' : <Named text={why} />}{' '}
          {stuck_behind && <ItemLink kind="task" id={stuck_behind} text="Show the task in its way" />}
        </p>
        <p className="faint byline">
          {agent && <ItemLink kind="agent" id={agent} />}
          {commit && <span className="mono">{shortCommit(commit)}</span>}
          {usage && <UsageText usage={usage} />}
          <RelativeTime at={updated_at} />
        </p>
        <ActionButtons small actions={actions} />
      </div>
      <OpenQuestions task={task} />
    </div>
  )
}
