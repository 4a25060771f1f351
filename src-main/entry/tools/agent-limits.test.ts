import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'

const AT_ONCE = 50
const SETTINGS = 'automations: true\nlaunchers: { script: { command: [git, --version] } }\n'

test.each([
  ['too_many_sessions', 1000, 'task_start', (n: number) => ({ task: `T${n}`, task_key: `K-${n}` })],
  ['too_many_changesets', 500, 'commit_and_land', (n: number) => ({ changes: [{ path: `f${n}`, content: 'x' }] })],
  ['mailbox_full', 200, 'send_message', (n: number) => ({ to: 'bo', text: `M${n}` })],
  [
    'too_many_automations',
    200,
    'automation_create',
    () => ({ launcher: 'script', cronExpr: '0 3 1 1 *', prompt: 'P' }),
  ],
])('%s comes after %i calls of %s and names that limit, and others go on', async (code, limit, tool, argumentsOf) => {
  const host = await testHost({ files: { 'swarmdeck.yaml': SETTINGS } })
  const [ada, bo] = await host.agents('ada', 'bo')
  await host.operator.request('pause.set', { paused: true })
  for (let done = 0; done < limit; done += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, (_, n) => ada.call(tool, argumentsOf(done + n))))
  expect((await ada.try(tool, argumentsOf(limit))).error).toMatchObject({
    code,
    message: expect.stringContaining(`${limit}`),
  })
  expect((await bo.start('Other work')).session).toBeDefined()
})
