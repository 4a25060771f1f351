import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { sandbox } from '../../testing/sandbox'
import { Store } from './database'
import { Mirror } from './mirror'
import { RowCache } from './row-cache'

function scene() {
  const store = new Store(path.join(sandbox().root, 'state.db'))
  onTestFinished(() => store.close())
  const applied: string[] = []
  const words = new Mirror<string>(store, {
    groupOf: (word) => word.charAt(0),
    onApplied: (after, before) => applied.push(`${before} > ${after}`),
  })
  words.set('1', 'ant')
  words.set('2', 'bee')
  applied.length = 0
  const change = () => {
    words.set('1', 'ape')
    store.transaction(() => words.set('3', 'asp'))
    words.delete('2')
  }
  const view = () => [words.get('2'), words.values(), words.inGroup('a'), words.inGroup('b')]
  return { store, words, applied, change, view }
}
const CHANGED = [undefined, ['ape', 'asp'], ['ape', 'asp'], []]

test('a transaction sees its own changes, and indexes hear of them once the outermost one commits', () => {
  const { store, applied, change, view } = scene()
  store.transaction(() => {
    change()
    expect([view(), applied]).toEqual([CHANGED, []])
  })
  expect([view(), applied]).toEqual([CHANGED, ['ant > ape', 'undefined > asp', 'bee > undefined']])
})

test('a failed transaction leaves memory as it was, also for the next transaction', () => {
  const { store, applied, change, view } = scene()
  const before = view()
  const fail = () => {
    change()
    throw new Error('no')
  }
  expect(() => store.transaction(fail)).toThrow('no')
  expect([view(), store.transaction(view), applied]).toEqual([before, before, []])
})

test('work that runs twice changes memory once', async () => {
  const { store, words } = scene()
  const grow = () => store.transactionSoon(() => words.set('1', `${words.get('1')}s`))
  await Promise.allSettled([grow(), store.transactionSoon(() => store.run('NONSENSE')), grow()])
  expect(words.get('1')).toBe('antss')
})

test("an effect finds all of memory up to date, and the effect's own write is the last", () => {
  const { store, words } = scene()
  store.transaction(() => {
    store.afterCommit(() => words.set('1', `${words.get('1')}s`))
    words.set('1', 'ape')
  })
  expect(words.get('1')).toBe('apes')
})

test('a row cache shows a transaction its own write without a read, and forgets it if the transaction fails', () => {
  const { store } = scene()
  const cache = new RowCache<string[]>(store, 10)
  const read = () => cache.get('1', () => ['loaded'])
  cache.set('1', ['old'])
  const fail = () => {
    cache.set('1', ['lost'])
    throw new Error(`saw ${read().join()}`)
  }
  expect(() => store.transaction(fail)).toThrow('saw lost')
  expect(read()).toEqual(['old'])
  store.transaction(() => cache.set('1', ['new']))
  expect(read()).toEqual(['new'])
})
