import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { listProcesses } from '../../../base/process/process-list'
import { startSwarmdeck } from '../../../testing/command-line'
import { TestAgent } from '../../../testing/host'
import { manyRepos, script } from '../../../testing/many-repos'
import { eventually } from '../../../testing/sandbox'

const SLEEPER = `sh -c 'echo $$ > "$0"; exec sleep 600' "$HOME/pid"`
const QUIET = `${SLEEPER} >/dev/null 2>&1`
const isRunning = async (pid: number) => (await listProcesses()).some((one) => one.pid === pid)

/** A command that leaves `child` behind in `web`, and hangs in the other projects. */
const leaving = (child: string) => `if [ $p = web ]; then ${child} & else sleep 600; fi`

async function world() {
  const workspace = await manyRepos()
  const { host, box } = workspace
  const file = path.join(box.home, 'pid')
  const child = () => eventually(() => fs.existsSync(file) && Number(fs.readFileSync(file, 'utf8')))
  /** Resolves once the call has finished in `web`. */
  const pastWeb = async (tool: string) => {
    const { id } = await eventually(async () => {
      const { calls } = await host.operator.request('calls.list', { filter: `tool:${tool}`, limit: 1 })
      return calls[0]
    })
    const lines = async () => (await host.operator.request('calls.get', { id })).lines
    await eventually(async () => (await lines()).some(({ project, state }) => project === 'web' && state === 'ok'))
    return { id, pid: await child() }
  }
  return { ...workspace, child, pastWeb }
}

describe.runIf(process.platform === 'linux')('the background child of a project that had finished', () => {
  test.each([
    ['is quiet', QUIET],
    ['holds the pipes', SLEEPER],
    ['has left the group', `setsid ${QUIET}`],
    ['has emptied its environment', `exec env -i ${QUIET}`],
    ['ignores SIGTERM', `trap '' TERM; ${QUIET}`],
  ])('is gone when a cancel returns, if it %s', async (_, child) => {
    const { ada, host, pastWeb } = await world()
    const answer = ada.try('meta_exec', { projects: ['web', 'lib'], command: script(leaving(child)) })
    const { id, pid } = await pastWeb('meta_exec')
    expect(await isRunning(pid)).toBe(true)
    expect((await host.operator.request('calls.cancel', { id })).status).toBe('cancelled')
    expect(await isRunning(pid)).toBe(false)
    expect((await answer).error.code).toBe('cancelled')
  })

  test("is gone when the operator's own command is cancelled", async () => {
    const { host, pastWeb } = await world()
    await host.operator.request('repos.exec', { projects: ['web', 'lib'], line: script(leaving(QUIET))[2]! })
    const { id, pid } = await pastWeb('meta_exec')
    await host.operator.request('calls.cancel', { id })
    expect(await isRunning(pid)).toBe(false)
  })

  test('is gone after a shutdown', async () => {
    const { ada, host, pastWeb } = await world()
    ada.try('meta_batch_execute', { command: script(leaving(`setsid ${QUIET}`)) }).catch(() => {})
    const { pid } = await pastWeb('meta_batch_execute')
    await host.stop()
    expect(await isRunning(pid)).toBe(false)
  })

  test('is ended by the host that follows a crash', async () => {
    const { ada, host, root, box, child } = await world()
    await host.stop()
    const doomed = startSwarmdeck(['serve', '--json'], { cwd: root.dir })
    const agent = new TestAgent(ada.name, ada.token)
    await agent.connect((await doomed.firstLine()).mcp_url)
    const text = `if [ $p = web ]; then setsid ${QUIET} & else touch "$HOME/hangs"; sleep 600; fi`
    agent.try('meta_batch_execute', { command: script(text), atomic: true }).catch(() => {})
    const pid = await child()
    await eventually(() => fs.existsSync(path.join(box.home, 'hangs')))
    doomed.child.kill('SIGKILL')
    await doomed.ended
    await agent.client.close()
    expect(await isRunning(pid)).toBe(true)
    await host.start()
    expect(await isRunning(pid)).toBe(false)
  })

  test('is named to the agent and the operator if it cannot be ended', async () => {
    const { ada, host, pastWeb } = await world()
    const answer = ada.try('meta_exec', { projects: ['web', 'lib'], command: script(leaving(`setsid ${QUIET}`)) })
    const { id, pid } = await pastWeb('meta_exec')
    // As for a process of another user's, signals do not reach it.
    const kill = process.kill.bind(process)
    const spy = vi.spyOn(process, 'kill').mockImplementation((target, signal) => target === pid || kill(target, signal))
    onTestFinished(() => {
      spy.mockRestore()
      kill(pid, 'SIGKILL')
    })
    expect((await host.operator.request('calls.cancel', { id })).error?.hint).toContain(`${pid}`)
    expect((await answer).text).toContain(`could not be ended: ${pid}.`)
  })

  test('is ended before a batch that failed is rolled back', async () => {
    const { ada, web, child } = await world()
    const writer = `(trap 'echo late > README; exit' TERM; ${QUIET} & wait) >/dev/null 2>&1`
    const text = `if [ $p = web ]; then ${writer} & else until [ -s "$HOME/pid" ]; do sleep 0.05; done; false; fi`
    const { rollback } = await ada.try('meta_batch_execute', { command: script(text), atomic: true })
    expect([rollback.status, await isRunning(await child()), web.read('README')]).toEqual(['success', false, 'web\n'])
  })

  test('stays when the call ends by itself', async () => {
    const { ada, child } = await world()
    await ada.call('meta_exec', { project: 'web', command: script(leaving(QUIET)) })
    expect(await isRunning(await child())).toBe(true)
  })
})
