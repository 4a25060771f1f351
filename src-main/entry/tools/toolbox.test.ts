import fs from 'node:fs'
import path from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import type { Notice } from '@shared/notices'
import { testTool, testToolbox } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'

const claim: Notice = { level: 'claimed', stops: true, agent: 'bo', untrusted: { path: 'a.txt' } }

afterEach(() => void vi.useRealTimers())

async function outlasted(world: ReturnType<typeof testToolbox>) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const answer = world.call('hold')
  await vi.advanceTimersByTimeAsync(50_000)
  vi.useRealTimers()
  return answer
}

test('a slow call answers "running" and goes on; call_result waits for it', async () => {
  const world = testToolbox()
  const { call, held, core } = world
  const running = await outlasted(world)
  expect(running).toMatchObject({ status: 'running', isError: false })
  expect(await call('call_result', { call: running.call, wait_s: 0 })).toMatchObject({ status: 'running' })
  const waiting = call('call_result', { call: running.call })
  held[0]!({ data: { status: 'stopped' }, headline: 'NOT LANDED' })
  const result = await waiting
  expect(result.status).toBe('stopped')
  expect(result.text).toMatch(/^NOT LANDED/)
  expect(core.calls.details(running.call)).toMatchObject({ status: 'ok', outcome: 'stopped', delivered: true })
})

test('call_result cancels a call, but only for its own agent', async () => {
  const world = testToolbox()
  const { call: id } = await outlasted(world)
  expect((await world.call('call_result', { call: id, cancel: true }, 'bo')).error.code).toBe('unknown_call')
  const result = await world.call('call_result', { call: id, cancel: true })
  expect(result).toMatchObject({ isError: true, error: { code: 'cancelled' }, did: 'half' })
  expect(world.core.calls.details(id).status).toBe('cancelled')
})

test('long output keeps its head and tail, and call_result pages through all of it', async () => {
  const { call } = testToolbox()
  const cut = await call('run', { command: ['seq', '30000'] })
  expect(cut.truncated).toBe(true)
  expect(cut.results[0].stdout).toMatch(/^1\n2\n[^]+left out[^]+\n30000\n$/)
  expect(cut.text).toContain(`call_result with {"call":"${cut.call}"`)
  let whole = ''
  for (let offset = 0; offset !== undefined;) {
    const page = await call('call_result', { call: cut.call, project: '.', offset })
    expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(32 << 10)
    whole += page.output
    offset = page.next_offset
  }
  expect(whole).toBe(Array.from({ length: 30000 }, (_, index) => `${index + 1}\n`).join(''))
  expect((await call('call_result', { call: cut.call, offset: 80_000 })).output).toContain('\n16000\n')
})

test('a surprise gives the caller an id, the log the details, and notices still ride', async () => {
  const { call, core, unseen } = testToolbox([testTool('bug', () => Promise.reject(new Error('secret detail')))])
  unseen.push(claim)
  const { error, text, notices } = await call('bug')
  expect([error.code, notices]).toEqual(['internal', [claim]])
  expect(text).not.toContain('secret detail')
  const log = fs.readFileSync(path.join(core.stateDir, 'host.log'), 'utf8')
  expect(log).toMatch(new RegExp(`${/err_\w+/.exec(error.message)![0]}[^]*secret detail`))
})

test('a cancel that comes too late for a land does not deny it', async () => {
  const { invoke, held } = testToolbox()
  const { call, sendable } = invoke('hold')
  held[0]!({ data: { status: 'landed', landed: true } })
  await call.cancel('Too late.')
  expect([(await sendable)!.result.isError, call.row.status]).toEqual([false, 'ok'])
})

test('arguments that nest too deeply are refused, and do not stop the journal', async () => {
  const { invoke, core } = testToolbox()
  const { call } = invoke('echo', { text: JSON.parse('['.repeat(50_000) + ']'.repeat(50_000)) })
  await call.ended
  expect(core.calls.details(call.id).error!.message).toContain('nest deeper')
})

test('a replay asks first if it writes, checks edited arguments, and shows the agent nothing', async () => {
  const { invoke, toolbox, unseen, box } = testToolbox()
  const { call } = invoke('run', { command: ['sh', '-c', 'echo x >> count'] })
  await call.ended
  unseen.push(claim)
  await expect(toolbox.replay(call.id, undefined, false)).rejects.toMatchObject({ code: 'confirmation_required' })
  await expect(toolbox.replay(call.id, { command: 'x' }, true)).rejects.toMatchObject({ code: 'invalid_arguments' })
  const again = await toolbox.replay(call.id, undefined, true)
  expect(again).toMatchObject({ agent: 'ada', replay_of: call.id, status: 'ok', result: { notices: [claim] } })
  const edited = await toolbox.replay(call.id, { command: ['echo', 'edited'] }, true)
  expect(edited.result).toMatchObject({ results: [{ stdout: 'edited\n' }] })
  expect([fs.readFileSync(path.join(box.root, 'count'), 'utf8'), unseen]).toEqual(['x\nx\n', [claim]])
})

test('an agent at its limit of calls is told when to retry, and can still cancel', async () => {
  const { invoke, call } = testToolbox()
  const [first] = Array.from({ length: 256 }, () => invoke('hold'))
  expect((await call('echo')).error).toMatchObject({ code: 'busy', retry_after_s: expect.any(Number) })
  expect((await call('echo', {}, 'bo')).isError).toBe(false)
  await call('call_result', { call: first!.call.id, cancel: true })
  expect((await call('echo')).isError).toBe(false)
})

test('a flood of expensive calls is refused, and starves nobody', async () => {
  const { invoke, call, held } = testToolbox()
  const flood = ['ada', 'bo'].flatMap((agent) => Array.from({ length: 34 }, () => invoke('heavy', {}, agent)))
  expect((await call('heavy')).error.code).toBe('busy')
  const modest = invoke('heavy', {}, 'cy').call
  expect([held.length, modest.row.status]).toEqual([4, 'waiting'])
  await flood[2]!.call.cancel('Not needed.')
  for (const release of held.slice(0, 3)) release()
  await eventually(() => held.length === 7)
  expect(modest.row.status).toBe('running')
})
