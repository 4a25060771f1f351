import { SCRIPTED_SETTINGS } from '../src-main/testing/scripted-launcher'
import { expect, test } from './fixtures'

test('the window is sent each task once, as text, and then only the task that changes', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  await operator.request('pause.set', { paused: true })
  const tasks = Array.from({ length: 450 }, (_, index) => ({ task: `Chore ${index}`, launcher: 'script' }))
  const [first] = await operator.request('tasks.add', { tasks })
  await workbench.show('calls')

  const frames = await page.evaluateHandle(() => {
    const heard = []
    window.swarmdeck.listen((message) => message.type === 'frame' && heard.push(message.json))
    return heard
  })
  const rows = workbench.rows('Tasks')
  await workbench.show('tasks')
  await expect(rows.first()).toHaveText('Queued450')
  await operator.request('tasks.cancel', { tasks: [first.task] })
  await expect(rows.first()).toHaveText('Queued449')
  // Only a task's row has this origin.
  const rowsPerFrame = (await frames.jsonValue()).map((json) => json.split('"origin":"operator"').length - 1)
  expect(rowsPerFrame.filter(Boolean)).toEqual([200, 200, 50, 1])
})
