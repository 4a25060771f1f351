import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { listProcesses } from '../process/process-list'
import { testToolbox } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'
import { Programs } from './programs'

async function running(pids: number[]) {
  return (await listProcesses()).map(({ pid }) => pid).filter((pid) => pids.includes(pid))
}

function world() {
  const { core, box } = testToolbox()
  const call = core.calls.begin({ agent: 'ada', tool: 'run', summary: '' })
  const file = path.join(box.root, 'pid')
  const run = (command: string[], timeoutMs?: number) =>
    call.run('.', { command, cwd: box.root, timeoutMs }).finally(() => call.finish({ status: 'ok' }))
  const child = () => eventually(() => fs.existsSync(file) && Number(fs.readFileSync(file, 'utf8')))
  return { core, call, run, child, shell: (script: string, timeoutMs?: number) => run(['sh', '-c', script], timeoutMs) }
}

const SLEEPER = `sh -c 'echo $$ > pid; exec sleep 600'`

describe.runIf(process.platform === 'linux')('a cancel ends a child', () => {
  test.each([
    ['under setsid', `setsid ${SLEEPER} & wait`],
    ['under setsid, whose parent has gone', `(setsid ${SLEEPER} &); sleep 600`],
    ['under setsid, with an emptied environment', `env -i setsid ${SLEEPER} & wait`],
    ['under nohup', `nohup ${SLEEPER} >/dev/null 2>&1 & wait`],
    ['under timeout', `timeout 600 ${SLEEPER} & wait`],
    ['that ignores SIGTERM', `(trap '' TERM; exec ${SLEEPER}) & wait`],
    ['that is stopped', `sh -c 'echo $$ > pid; kill -STOP $$' & wait`],
  ])('%s', async (_name, script) => {
    const { call, shell, child } = world()
    const result = shell(script)
    const pid = await child()
    expect(await running([pid])).toEqual([pid])
    await call.cancel('Stop.')
    expect(await running([pid])).toEqual([])
    expect(await result).toMatchObject({ error: 'It was cancelled.', survivors: [] })
  })
})

test('SIGTERM is sent once, and a cancelled call starts nothing more', async () => {
  const { call, shell, child, run } = world()
  const result = shell(`trap 'echo TERM' TERM; echo $$ > pid; while :; do sleep 0.05; done`)
  await child()
  await call.cancel('Stop.')
  expect((await result).stdout).toBe('TERM\n')
  await expect(run(['true'])).rejects.toMatchObject({ code: 'cancelled' })
})

test.each([
  ['holding its stdout', ''],
  ['whose output goes elsewhere', '>/dev/null 2>&1'],
])('a command that leaves a child %s returns, and the next host ends that child', async (_, redirect) => {
  const { core, shell, child } = world()
  expect(await shell(`${SLEEPER} ${redirect} & echo done`)).toMatchObject({ exitCode: 0, stdout: 'done\n' })
  const pid = await child()
  expect(await running([pid])).toEqual([pid])
  await new Programs(core.store, core.log).endAll()
  expect(await running([pid])).toEqual([])
})

test('a flood on one endless line keeps its head and its tail', async () => {
  const { stdout, truncated } = await world().shell('printf FIRST; head -c 200000000 /dev/zero; printf LAST')
  const [, leftOut] = /(\d+) bytes left out/.exec(stdout)!
  expect([stdout.slice(0, 5), stdout.slice(-4), truncated]).toEqual(['FIRST', 'LAST', true])
  expect(Number(leftOut) + (1 << 20)).toBe(200_000_009)
})

test('a timeout ends the program and says so', async () => {
  expect((await world().shell('sleep 600', 50)).error).toBe('It timed out after 0.05 s.')
})

test('a program gets no shell and no input, and one that is missing is named', async () => {
  expect((await world().run(['echo', '$HOME;', '*'])).stdout).toBe('$HOME; *\n')
  expect((await world().run(['cat'])).exitCode).toBe(0)
  expect((await world().run(['npm test'])).error).toMatch(/"npm test" was not found.*no shell/)
})
