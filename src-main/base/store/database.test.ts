import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { sandbox } from '../../testing/sandbox'
import { Store } from './database'

function scene() {
  const log = { error: vi.fn() }
  const store = new Store(path.join(sandbox().root, 'state.db'), log)
  onTestFinished(() => store.close())
  store.run('CREATE TABLE names (name TEXT PRIMARY KEY)')
  const inMemory: string[] = []
  const add = (name: string) =>
    store.transactionSoon(() => {
      store.afterCommit(() => inMemory.push(name))
      store.run('INSERT INTO names VALUES (?)', name)
      return name
    })
  const stored = () => store.all(z.object({ name: z.string() }), 'SELECT name FROM names').map(({ name }) => name)
  return { store, log, add, inMemory, stored }
}

test('transactions of one turn share a commit', async () => {
  const { store, add, stored } = scene()
  const run = vi.spyOn(store, 'run')
  expect(await Promise.all(['a', 'b', 'c'].map(add))).toEqual(['a', 'b', 'c'])
  expect(run.mock.calls.filter(([sql]) => sql === 'COMMIT')).toHaveLength(1)
  expect(stored()).toEqual(['a', 'b', 'c'])
})

test('one of them that fails takes no other with it, in the database or in memory', async () => {
  const { add, inMemory, stored } = scene()
  const outcomes = await Promise.allSettled(['a', 'a', 'b'].map(add))
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
  expect([stored(), inMemory]).toEqual([
    ['a', 'b'],
    ['a', 'b'],
  ])
})

test('an effect that fails is logged, and neither fails nor repeats the work that was committed', async () => {
  const { store, log, add, inMemory } = scene()
  const broken = store.transactionSoon(() => store.afterCommit(() => JSON.parse('{')))
  await Promise.all([broken, add('a')])
  expect(inMemory).toEqual(['a'])
  expect(log.error).toHaveBeenCalledOnce()
})

test('a query answers for its own values, whatever was asked or failed before', async () => {
  const { store, add } = scene()
  await Promise.all(['a', 'b'].map(add))
  const row = z.object({ name: z.string() })
  const select = 'SELECT name FROM names WHERE name = ?'
  expect([store.all(row, select, 'a'), store.get(row, select, 'b')]).toEqual([[{ name: 'a' }], { name: 'b' }])
  const insert = 'INSERT INTO names VALUES (?) RETURNING name'
  expect(() => store.get(row, insert, 'a')).toThrow('UNIQUE')
  expect(store.get(row, insert, 'c')).toEqual({ name: 'c' })
})
