import { expect, onTestFinished, test, vi } from 'vitest'
import { SyntaxThread } from './syntax-thread'

function open(jobMs?: number) {
  const log = { info: vi.fn(), error: vi.fn() }
  const thread = new SyntaxThread(log, jobMs)
  onTestFinished(() => thread.close())
  return { thread, log }
}

const TEXTS = { base: '[0]\n', ours: '[0, 1]\n', theirs: '[0, 2]\n' }

test('a job that ends the thread is given up, and the next one has a new thread', async () => {
  const { thread, log } = open()
  const languages = ['typescript', 'tsx', 'javascript', 'python', 'json', 'yaml']
  const answers = await Promise.all(
    ['cobol', ...languages].map((language) => thread.run('merge', { language, ...TEXTS })),
  )
  expect(answers.map((one) => one?.text)).toEqual([undefined, ...languages.map(() => '[0, 1, 2]\n')])
  expect(log.error).toHaveBeenCalledOnce()
})

test('a job that takes too long is given up', async () => {
  const { thread, log } = open(1)
  expect(await thread.run('merge', { language: 'python', ...TEXTS })).toBeUndefined()
  expect(String(log.error.mock.calls[0][1])).toContain('took over 1 ms')
})
