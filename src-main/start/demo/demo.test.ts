import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { OperatorClient } from '@shared/api/client'
import { unseenStops } from '../../coordination/overlaps/stop-rule'
import { listProcesses } from '../../base/process/process-list'
import { startSwarmdeck, swarmdeck } from '../../testing/command-line'
import { eventually, sandbox } from '../../testing/sandbox'
import { Presentation } from './presentation'
import { Take } from './take'

vi.mock('../../coordination/overlaps/stop-rule', { spy: true })

function demoBox() {
  const box = sandbox()
  vi.stubEnv('TMPDIR', box.root)
  const processes = async () => (await listProcesses()).filter((one) => one.environment().includes(box.root))
  return { ...box, processes }
}

test('every claim holds, whatever the git settings of the user, and no process is left', async () => {
  const box = demoBox()
  fs.writeFileSync(`${box.home}/.gitconfig`, '[commit]\ngpgSign = true\n[core]\nautocrlf = true\n')
  const { code, json } = await swarmdeck(['demo', '--headless', '--json'], { cwd: box.root })
  expect(json.claims.filter((claim) => !claim.holds)).toEqual([])
  expect([code, json.agents.length, json.claims.length]).toEqual([0, 20, 15])
  const authors = execFileSync('git', ['log', '--format=%an'], { cwd: json.workspace, encoding: 'utf8' }).split('\n')
  expect(json.agents.filter((name) => !authors.includes(name))).toEqual(['eli'])
  expect(await box.processes()).toEqual([])
}, 300_000)

test('a demo that is interrupted fails, and leaves no process', async () => {
  const box = demoBox()
  const { child, output, ended } = startSwarmdeck(['demo', '--headless'], { cwd: box.root })
  await vi.waitUntil(() => output.stdout.includes('ada, bo and cy start'), { timeout: 100_000 })
  child.kill('SIGINT')
  expect(await ended).toBe(1)
  expect(output.stdout).toMatch(/FAILS/)
  expect(await box.processes()).toEqual([])
})

test('with the stop rule switched off, the demo fails at the land of dee', async () => {
  demoBox()
  vi.mocked(unseenStops).mockReturnValue([])
  const take = await Take.open()
  onTestFinished(async () => {
    vi.mocked(unseenStops).mockReset()
    await take.stop()
  })
  await take.play({ before() {}, after() {} })
  expect(take.report().claims.find(({ holds }) => !holds)).toMatchObject({
    claim: expect.stringContaining('dee is stopped'),
    problem: `dee's land was answered with "landed".`,
  })
})

test('a pause in the middle of a force, a land or a revert is waited out', async () => {
  demoBox()
  const take = await Take.open()
  onTestFinished(() => take.stop())
  const { operator } = take.scene
  const pause = (paused) => operator.request('pause.set', { paused })
  let resumed = 0
  operator.subscribe('events', {}, ({ events }) => {
    if (!events.some(({ data }) => data.waiting_for === 'pause')) return
    resumed++
    void pause(false)
  })
  const lands = /forces dee|bo lands|reverts bo/
  async function before({ caption }) {
    if (caption.startsWith('Ten agents')) throw new Error('Far enough.')
    await pause(lands.test(caption))
  }
  await take.play({ before, after() {} })
  expect(take.report().claims.find(({ holds }) => !holds).problem).toBe('Far enough.')
  expect(resumed).toBeGreaterThanOrEqual(3)
}, 300_000)

test('a presenter steps and restarts, and only the last take is kept', async () => {
  const box = demoBox()
  const presentation = new Presentation()
  onTestFinished(() => presentation.stop())
  const first = await presentation.take()
  const operator = new OperatorClient(first.host.link)
  let state
  await operator.request('pause.set', { paused: true })
  await operator.request('demo.step', {})
  operator.subscribe('demo', {}, (pushed) => (state = pushed))
  await eventually(() => state?.note?.includes('Resume'))
  expect(state.step).toBe(0)
  await operator.request('pause.set', { paused: false })
  await eventually(() => state.step === 1)
  expect(state).toMatchObject({ playing: false })

  const { root } = await operator.request('demo.restart', {})
  await presentation.stop()
  expect((await presentation.ended()).workspace).toBe(root)
  expect([fs.existsSync(first.scene.root), fs.existsSync(root)]).toEqual([false, true])
  expect(await box.processes()).toEqual([])
})
