import { expect, onTestFinished, test, vi } from 'vitest'
import { SyntaxThread } from './syntax-thread'

function open(jobMs?: number) {
  const log = { info: vi.fn(), error: vi.fn() }
  const thread = new SyntaxThread(log, jobMs)
  onTestFinished(() => thread.close())
  return { thread, log }
}

test('a job that ends the thread is given up, and the next one has a new thread', async () => {
  const { thread, log } = open()
  const grammars = ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java', 'json', 'yaml']
  const answers = ['cobol', ...grammars].map((grammar) => thread.run('parses', { grammar, text: '[(' }))
  expect(await Promise.all(answers)).toEqual([undefined, ...grammars.map(() => false)])
  expect(log.error).toHaveBeenCalledOnce()
})

test('a job that takes too long is given up', async () => {
  const { thread, log } = open(1)
  expect(await thread.run('parses', { grammar: 'python', text: 'x = 1\n' })).toBeUndefined()
  expect(String(log.error.mock.calls[0][1])).toContain('took over 1 ms')
})
