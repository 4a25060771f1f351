import { expect, test } from 'vitest'
import { listProcesses } from '../../../base/process/process-list'
import { startSwarmdeck, swarmdeck } from '../../../testing/command-line'
import { testHost } from '../../../testing/host'
import { eventually } from '../../../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../../../testing/scripted-launcher'

const scripted = () => testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS } })

test('run gives the agent this terminal, and says how it ended', async () => {
  const host = await scripted()
  const { child, output, ended } = startSwarmdeck(['run', 'script', '--task', 'ask land fail', '--json'], {
    cwd: host.root,
  })
  await eventually(() => output.stderr.includes('What shall the greeting say?'))
  child.stdin.write('hello\n')
  expect(await ended).toBe(1)
  expect(JSON.parse(output.stdout)).toMatchObject({ agent: 'script-1', outcome: 'failed', exit_code: 3 })
  expect(host.repo.show('greeting.txt')).toBe('hello\n')
})

test('run passes a model on', async () => {
  const host = await scripted()
  await swarmdeck(['run', 'script', '--task', 'note', '--model', 'small-1'], { cwd: host.root })
  expect(leftBy('script-1', 'note').env.SWARMDECK_MODEL).toBe('small-1')
})

test.each(['the agent is stopped', 'the command is killed'])(
  'its processes end, and its edits are kept and stop nobody, when %s',
  async (how) => {
    const host = await scripted()
    const { child } = startSwarmdeck(['run', 'script', '--task', 'edit hang'], { cwd: host.root })
    const pids: number[] = await eventually(() => leftBy('script-1', 'pids'))
    if (how === 'the command is killed') child.kill('SIGKILL')
    else await host.operator.request('agents.stop', { name: 'script-1' })
    await eventually(async () => (await host.operator.request('launches.list', {})).launches[0]!.outcome === 'stopped')
    expect((await listProcesses()).filter(({ pid }) => pids.includes(pid))).toEqual([])
    const [{ session, state }] = await host.operator.request('sessions.list', { agent: 'script-1' })
    expect([state, host.repo.git('show', `refs/swarmdeck/saved/${session}:draft.txt`)]).toEqual(['ended', 'half done'])
    await host.operator.request('sessions.restore', { session })
    expect((await (await host.agent('bo')).land({ 'draft.txt': 'bo\n' })).status).toBe('landed')
  },
)

test('an agent can neither launch another nor trust a server', async () => {
  const host = await scripted()
  for (const args of [
    ['run', 'script', '--task', 'nothing'],
    ['trust', '--mcp-server', 'docs'],
  ]) {
    const { json } = await swarmdeck([...args, '--json'], { cwd: host.root, env: { SWARMDECK_CHILD: '1' } })
    expect(json.error.code).toBe('operator_only')
  }
})
