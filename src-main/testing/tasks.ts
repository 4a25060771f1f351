import { testHost } from './host'
import { eventually } from './sandbox'
import { SCRIPTED_SETTINGS } from './scripted-launcher'

/** A host with the launcher `script`, and short ways to add and follow its tasks. */
export async function taskWorld(settings = '') {
  const host = await testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS + settings } })
  const show = (task: string) => host.operator.request('tasks.show', { task })
  return {
    host,
    show,
    add: async (task: string, more: object = {}) => {
      const [added] = await host.operator.request('tasks.add', { tasks: [{ launcher: 'script', task, ...more }] })
      return added!.task
    },
    reaches: (task: string, status: string) =>
      eventually(async () => {
        const story = await show(task)
        return story.status === status ? story : undefined
      }),
  }
}
