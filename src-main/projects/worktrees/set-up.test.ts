import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { eventually } from '../../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../../testing/scripted-launcher'

test('no agent starts in a worktree whose set-up failed, and its launch says why', async () => {
  const settings = `${SCRIPTED_SETTINGS}worktree: { setup: [sh, -c, 'echo no such package; exit 7'] }\n`
  const { operator } = await testHost({ files: { 'swarmdeck.yaml': settings } })
  await operator.request('launches.add', { requests: [{ launcher: 'script', task: 'note' }] })
  const launch = await eventually(async () =>
    (await operator.request('launches.list', {})).launches.find(({ state }) => state === 'exited'),
  )
  expect(launch).toMatchObject({ outcome: 'failed', evidence: expect.stringMatching(/exit status 7\nno such package/) })
  expect(leftBy('script-1', 'note')).toBeUndefined()
})
