import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testHost } from '../../testing/host'
import { eventually, rows } from '../../testing/sandbox'
import { SCRIPTED_SETTINGS } from '../../testing/scripted-launcher'
import { shareOut } from './notifier'

const NOTIFY = `notify: { command: [sh, -c, 'cat >> "$HOME/told"'] }\n`
const needs = (host) => host.operator.request('attention.list', {})
const kinds = async (host) => (await needs(host)).map(({ kind }) => kind)

function told() {
  const file = path.join(process.env.HOME!, 'told')
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').slice(0, -1) : []
  return lines.map((line) => JSON.parse(line))
}

test('each item is listed and told once, whatever restarts, and the digest counts from the last look', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS + NOTIFY } })
  const fresh: string[] = []
  host.operator.subscribe('attention', {}, (news) => fresh.push(...news.fresh.map(({ kind }) => kind)))
  const tasks = ['edit fail', 'fail', 'nothing'].map((task) => ({ task, launcher: 'script' }))
  const [left, failed] = (await host.operator.request('tasks.add', { tasks })).map(({ task }) => task)
  const [dee, eli] = await host.agents('dee', 'eli')
  await dee.start('Round the totals', { task_key: 'BILL-42' })
  await eli.start('Mend the tax', { task_key: 'BILL-42' })
  const { changeset } = await dee.land({ 'src/a.txt': rows({ 1: 'rounded' }) })
  await eventually(() => told().length === 3)
  expect(await needs(host)).toMatchObject([
    { kind: 'stopped', changeset },
    { kind: 'unlanded', task: left },
    { kind: 'failed', task: failed },
  ])
  expect(told()).toContainEqual({
    kind: 'failed',
    task: failed,
    title: 'fail',
    text: expect.stringContaining('status 3'),
  })
  expect(fresh.toSorted()).toEqual(['failed', 'stopped', 'unlanded'])
  await expect(
    host.operator.request('attention.dismiss', { keys: [(await needs(host))[0].key] }),
  ).rejects.toMatchObject({
    code: 'not_dismissible',
  })
  await eventually(() => host.core.calls.liveCount === 0)

  await host.restart()
  expect(await host.operator.request('attention.since', {})).toMatchObject({
    unlanded: [{ task: left }],
    failed: [{ task: failed }],
  })
  await host.operator.request('attention.looked', {})
  await dee.call('ask_operator', { text: 'May I?' })
  await eventually(() => told().length > 3)
  expect(told().slice(3)).toMatchObject([{ kind: 'question', text: 'dee asks: May I?' }])
  await host.operator.request('tasks.land', { task: left })
  await host.operator.request('tasks.dismiss', { tasks: [failed] })
  await expect.poll(() => kinds(host)).toEqual(['question', 'stopped'])
  await expect
    .poll(() => host.operator.request('attention.since', {}))
    .toMatchObject({ landed: [{ task: left }], failed: [] })
})

test('a flood takes a few runs of the command, and no item is left out', () => {
  for (let count = 0; count < 10; count++)
    for (let runs = 0; runs < 8; runs++) {
      const items = [...Array(count).keys()]
      expect(shareOut(items, runs)).toHaveLength(Math.min(count, runs))
      expect(shareOut(items, runs).flat()).toEqual(runs > 0 ? items : [])
    }
})

test('a quiet set-up is not stuck, but a quiet command is, and a set-up or a notify command that fails is listed', async () => {
  const setup = `worktree: { setup: [sh, -c, 'until [ -e "$HOME/go" ]; do sleep 0.05; done; echo no network; exit 1'] }\n`
  const host = await testHost({ files: { 'swarmdeck.yaml': `${setup}notify: { command: [./missing.sh] }` } })
  const ada = await host.agent('ada')
  await ada.start('Round the totals', { worktree: true })
  const sleeping = ada.try('meta_exec', { command: ['sh', '-c', 'until [ -e "$HOME/go" ]; do sleep 0.05; done'] })
  await eventually(() => host.core.calls.allLive().filter((call) => call.lines()[0]?.command).length === 2)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 120_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  expect((await needs(host)).filter(({ kind }) => kind === 'stuck')).toMatchObject([
    { text: 'ada’s meta_exec has been silent for 2 min' },
  ])

  fs.writeFileSync(path.join(process.env.HOME!, 'go'), '')
  await sleeping
  await eventually(async () => (await kinds(host)).join() === 'setup_failed,notify_failed')
  const [failed, unsent] = await needs(host)
  expect([failed.detail, unsent.detail]).toEqual([
    expect.stringContaining('no network'),
    expect.stringContaining('not found'),
  ])
  await host.operator.request('attention.dismiss', { keys: [failed.key] })
  await host.restart()
  expect(await kinds(host)).toEqual([])
})

test('a land that the operator forces leaves nothing to restore, and nothing on the list', async () => {
  const host = await testHost()
  const [dee, eli] = await host.agents('dee', 'eli')
  const { worktree, session } = await dee.start('Round the totals', { worktree: true })
  await eli.start('Rename the logger', { claims: ['src/a.txt'] })
  fs.writeFileSync(path.join(worktree, 'src/a.txt'), 'rounded\n')
  const { changeset, status } = await dee.call('commit_and_land', {})
  expect(status).toBe('stopped')
  await host.operator.request('sessions.end', { session })
  expect(await kinds(host)).toEqual(['stopped'])
  await host.operator.request('changesets.force', { changeset })
  await expect.poll(() => host.operator.request('worktrees.list', {})).toEqual([])
  expect(await kinds(host)).toEqual([])
})
