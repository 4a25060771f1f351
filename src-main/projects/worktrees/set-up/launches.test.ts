import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { eventually } from '../../../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../../../testing/scripted-launcher'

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

test('a launched program is told the ports of its worktree and the checkout, as the set-up was', async () => {
  const tell = (file: string) => ['sh', '-c', `echo "$SWARMDECK_PORT $PWD" > "$SWARMDECK_ROOT/${file}.local"`]
  const settings = { worktree: { setup: tell('set-up') }, launchers: { probe: { command: tell('agent') } } }
  const { operator, repo } = await testHost({ files: { 'swarmdeck.yaml': JSON.stringify(settings) } })
  await operator.request('launches.add', { requests: [{ launcher: 'probe', task: 'Look' }] })
  await eventually(async () => (await operator.request('launches.list', {})).launches[0]?.state === 'exited')
  expect(repo.read('agent.local')).toMatch(/^\d{5} /)
  expect(repo.read('agent.local')).toBe(repo.read('set-up.local'))
})

test('a launch that is stopped during the set-up leaves no saved edits', async () => {
  const setup = ['sh', '-c', 'echo half > src/a.txt; : > "$SWARMDECK_ROOT/begun.local"; exec sleep 600']
  const settings = `${SCRIPTED_SETTINGS}worktree: ${JSON.stringify({ setup })}\n`
  const { operator, repo } = await testHost({ files: { '.gitignore': '*.local\n', 'swarmdeck.yaml': settings } })
  await operator.request('launches.add', { requests: [{ launcher: 'script', task: 'note' }] })
  await eventually(() => fs.existsSync(path.join(repo.dir, 'begun.local')))
  const [launch] = (await operator.request('launches.list', {})).launches
  await operator.request('launches.stop', { launches: [launch!.launch] })
  await eventually(() => !fs.existsSync(launch!.worktree!))
  expect(repo.git('for-each-ref', 'refs/swarmdeck/saved')).toBe('')
})
