import type { TaskStatus, TaskStory } from '@shared/tasks'
import { HELP_PAGE, WRAPPING } from '../chores'
import { check, type Scene, type Step } from '../scene'

async function storyOf(scene: Scene, { task: title }: { task: string }): Promise<TaskStory> {
  const task = (await scene.operator.request('tasks.list', {})).findLast((row) => row.title === title)?.task
  return scene.operator.request('tasks.show', { task: task ?? title })
}

/** Waits until a task has none of the statuses that pass by themselves. */
function restingStory(scene: Scene, chore: { task: string }): Promise<TaskStory> {
  const passing: TaskStatus[] = ['queued', 'working', 'waiting']
  return scene.until(`the task “${chore.task}”`, async () => {
    const story = await storyOf(scene, chore)
    return !passing.includes(story.status) && story
  })
}

export const TASKS: readonly Step[] = [
  {
    caption: "The operator queues two tasks, one after the other. The first one's agent crashes, half done.",
    claim: 'The work of an agent that crashed is kept, and the task that comes after it waits.',
    async play(scene) {
      scene.show({ view: 'tasks' })
      const first = { task: WRAPPING.task, launcher: 'script' }
      await scene.operator.request('tasks.add', { tasks: [first, { ...first, task: HELP_PAGE.task, after: [0] }] })
      const { task, status } = await restingStory(scene, WRAPPING)
      check(status === 'unlanded', `The first task is ${status}.`)
      const { diff } = await scene.operator.request('tasks.diff', { task })
      check(diff.includes(WRAPPING.begun), 'Its edit is missing.')
      check((await storyOf(scene, HELP_PAGE)).stuck_behind === task, 'The second task does not wait for the first.')
    },
  },
  {
    caption: 'The operator presses Continue. A new agent finds the saved work in its worktree, finishes it and lands.',
    claim: "A second agent continues the first one's work, and both halves land.",
    async play(scene) {
      const { task, status } = await storyOf(scene, WRAPPING)
      scene.show({ kind: 'task', id: task })
      // A presenter may have pressed Continue already.
      if (status === 'unlanded') await scene.operator.request('tasks.continue', { task })
      const story = await restingStory(scene, WRAPPING)
      check(story.status === 'landed', `The task is ${story.status}.`)
      check(story.launches.length === 2, `The task had ${story.launches.length} agents.`)
      const landed = await scene.git('show', `main:${WRAPPING.path}`)
      check(landed === `${WRAPPING.begun}${WRAPPING.rest}`.trim(), 'main does not hold both halves.')
    },
  },
  {
    caption: 'Now the second task starts by itself. Its agent has a question, which appears under Needs you.',
    async play(scene) {
      scene.show({ view: 'overview' })
      const { task } = await restingStory(scene, HELP_PAGE)
      const [asked] = await scene.operator.request('questions.list', { task })
      check(asked?.text === HELP_PAGE.question, 'Its agent asked nothing.')
      const needs = await scene.operator.request('attention.list', {})
      const isListed = needs.some(({ question }) => question === asked.question)
      check(isListed || asked.closed_at !== undefined, 'The question is not under Needs you.')
    },
  },
  {
    caption: 'The operator answers, and the agent goes on.',
    claim: "A task starts when the one before it has landed, and the operator's answer reaches its agent.",
    async play(scene) {
      const { task, need } = await storyOf(scene, HELP_PAGE)
      scene.show({ kind: 'task', id: task })
      if (need === 'question') await scene.operator.request('questions.answer', { id: task, text: HELP_PAGE.answer })
      const { status } = await restingStory(scene, HELP_PAGE)
      check(status === 'landed', `The task is ${status}.`)
      const [asked] = await scene.operator.request('questions.list', { task })
      const page = await scene.git('show', `main:${HELP_PAGE.path}`)
      check(asked?.answer !== undefined && page.includes(asked.answer.trim()), 'main does not hold the answer.')
    },
  },
]
