import path from 'node:path'
import { expect, test } from 'vitest'
import { wasServed } from '../../../base/workspace/locate'
import { swarmdeck } from '../../../testing/command-line'
import { testHost } from '../../../testing/host'
import { eventually, writeFiles } from '../../../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../../../testing/scripted-launcher'

test('the operator writes to an agent and ends sessions, and hears when that cannot be done', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS } })
  const run = (...args: string[]) => swarmdeck(args, { cwd: host.root })
  const [ada, bo] = await host.agents('ada', 'bo')
  const { session, worktree } = await ada.start('T-1: Rename it', { task_key: 'T-1', claims: ['src'], worktree: true })
  writeFiles(worktree, { 'src/b.txt': 'half\n' })

  expect((await run('message', 'ada', 'Mind the cents')).stdout).toBe('Sent to ada.\n')
  expect((await ada.call('who')).notices).toMatchObject([
    { from_operator: true, untrusted: { text: 'Mind the cents' } },
  ])
  expect((await run('sessions')).stdout.match(/T-1/g)).toHaveLength(1)

  expect((await run('end', session, '--json')).json).toEqual({ session, saved: true })
  expect(await bo.land({ 'src/a.txt': 'free\n' })).toMatchObject({ status: 'landed' })
  await expect(host.operator.request('sessions.end', { session })).rejects.toMatchObject({ code: 'session_ended' })

  await host.operator.request('launches.add', { requests: [{ launcher: 'script', task: 'edit hang' }] })
  await eventually(() => leftBy('script-1', 'pids'))
  const [launch] = (await host.operator.request('launches.list', {})).launches
  expect(await host.operator.request('sessions.end', { session: launch!.session! })).toMatchObject({ saved: true })
  expect((await host.operator.request('launches.list', {})).launches).toMatchObject([{ outcome: 'stopped' }])

  expect(await run('message', 'script-1', 'Hello')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Nothing was sent'),
  })
  expect(await host.operator.request('messages.send', { to: ['bo', 'script-1'], text: 'Hello' })).toEqual({
    gone: ['script-1'],
  })
  expect((await bo.call('send_message', { to: 'script-1', text: 'Hello' })).guidance).toContain('not running')
})

test('a command one folder above a workspace names that workspace, and makes no second one', async () => {
  const host = await testHost()
  const cwd = path.dirname(host.root)
  expect(await swarmdeck(['calls'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining(host.root) })
  expect(wasServed(cwd)).toBe(false)
  expect(await swarmdeck(['calls', '--workspace', '.'], { cwd })).toMatchObject({ code: 0 })
})
