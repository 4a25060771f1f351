import { execFile } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { hookCommand } from '../../host/installation'
import { hookAccess, hookAddressesIn } from '../../supervision/programs/hook-access'
import { testHost } from '../../testing/host'
import { writeFiles } from '../../testing/sandbox'

function run(line: string, payload: object | string) {
  return new Promise((resolve) => {
    const env = { ...process.env, HTTP_PROXY: 'http://proxy.invalid', NODE_USE_ENV_PROXY: '1' }
    const child = execFile('sh', ['-c', `${line}; exit $?`], { env }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    )
    child.stdin!.end(typeof payload === 'string' ? payload : JSON.stringify({ session_id: 'one', ...payload }))
  })
}

test("the hook program finds its ancestor's agent, carries replies and wakes, and is silent when anything fails", async () => {
  const host = await testHost()
  const { token } = await host.agent('ada')
  const folder = hookAddressesIn(host.info.state_dir)
  const hooks = hookAccess(hookCommand(), 'claude', folder)
  const ran = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } }
  const silent = { code: 0, stdout: '', stderr: '' }
  const tell = (text: string) => host.operator.request('messages.send', { to: ['ada'], text })
  await tell('Grüße')
  expect(await run(hooks.command(), ran)).toEqual(silent)

  const address = JSON.stringify({ origin: new URL(host.info.mcp_url).origin, token })
  writeFiles(path.dirname(folder), { [`hooks/${process.pid}`]: address })
  expect(await run(hooks.command(), 'no JSON')).toEqual(silent)
  expect(await run(hooks.command(), ran)).toEqual({ ...silent, stdout: expect.stringContaining('Grüße') })

  await run(hooks.command(), { hook_event_name: 'Stop' })
  const waking = run(hooks.command('waiter'), { hook_event_name: 'Stop' })
  await tell('Wake up')
  expect(await waking).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Wake up') })

  await host.stop()
  expect(await run(hooks.command(), ran)).toEqual(silent)
})
