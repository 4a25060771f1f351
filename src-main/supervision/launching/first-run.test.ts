import { expect, test, vi } from 'vitest'
import { deferred } from '../../base/async/waits'
import { awaitFirstRun } from './first-run'

const PROGRAM = { command: ['agent'], cwd: '/' }

function world() {
  const state = { hasFiles: false }
  const launcher = { firstRun: () => (state.hasFiles ? undefined : ['init']) }
  const launch = (run) => awaitFirstRun(launcher, PROGRAM, { run, signal: new AbortController().signal })
  return { state, launch }
}

test('a second launch waits for the first run, also once its files have appeared', async () => {
  const { state, launch } = world()
  const ended = deferred()
  const [run, started] = [vi.fn(() => ended.promise), vi.fn()]
  const first = launch(run)
  state.hasFiles = true
  const second = launch(run).then(started)
  await new Promise(setImmediate)
  expect(started).not.toHaveBeenCalled()
  ended.resolve()
  await Promise.all([first, second])
  expect(run).toHaveBeenCalledExactlyOnceWith('.', expect.objectContaining({ command: ['agent', 'init'] }))
})

test('when the first launch is cancelled, the next one makes the first run', async () => {
  const { launch } = world()
  const run = vi.fn()
  await Promise.all([expect(launch(() => Promise.reject(new Error('Cancelled')))).rejects.toThrow(), launch(run)])
  expect(run).toHaveBeenCalledOnce()
})
