import { execFile } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { hookCommand } from '../../host/installation'
import { hookAccess, hookAddressesIn, launchHooks } from '../../supervision/programs/hook-access'
import { testHost } from '../../testing/host'
import { writeFiles } from '../../testing/sandbox'

function run(line: string, payload: object | string) {
  return new Promise((resolve) => {
    const env = {
      ...process.env,
      HTTP_PROXY: 'http://proxy.invalid',
      http_proxy: 'http://proxy.invalid',
      no_proxy: '',
      NO_PROXY: '',
      NODE_USE_ENV_PROXY: '1',
    }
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

test("a launch's hook command has no token in it, carries a large hook and its reply, and is silent when anything fails", async () => {
  const host = await testHost()
  const { token } = await host.agent('ada')
  const place = { folder: path.join(host.box.root, "ada's launch"), origin: new URL(host.info.mcp_url).origin, token }
  const hooks = launchHooks(hookCommand(), 'claude', place)
  const ran = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } }
  const silent = { code: 0, stdout: '', stderr: '' }
  expect(hooks.command()).not.toContain(token)
  for (const [file, text] of Object.entries(hooks.files)) writeFiles(place.folder, { [path.basename(file)]: text })
  writeFiles(host.box.home, { '.curlrc': 'include\n' })

  await host.operator.request('messages.send', { to: ['ada'], text: 'Grüße' })
  expect(await run(hooks.command(), 'no JSON')).toEqual(silent)
  const { stdout } = await run(hooks.command(), { ...ran, tool_response: 'row\n'.repeat(300_000) })
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain('Grüße')

  await host.stop()
  expect(await run(hooks.command(), ran)).toEqual(silent)
})
