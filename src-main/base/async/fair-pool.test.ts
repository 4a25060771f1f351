import { setImmediate as turn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { FairPool } from './fair-pool'

function watched(pool: FairPool) {
  const started: string[] = []
  const ends = new Map<string, () => void>()
  const add = (name: string, signal = new AbortController().signal) =>
    pool.run({ agent: name.charAt(0), signal }, () => {
      started.push(name)
      return new Promise<void>((resolve) => ends.set(name, resolve))
    })
  const end = async (...names: string[]) => {
    for (const name of names) {
      await turn()
      ends.get(name)!()
    }
    await turn()
  }
  return { started, add, end }
}

test('a free place goes to the agent with the fewest, and equals take turns', async () => {
  const { started, add, end } = watched(new FairPool(2))
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']) void add(name)
  await end('a1', 'b1', 'c1')
  expect(started).toEqual(['a1', 'a2', 'b1', 'c1', 'b2'])
})

test('one agent cannot fill the pool', async () => {
  const { started, add, end } = watched(new FairPool(3, 2))
  for (const name of ['a1', 'a2', 'a3', 'b1']) void add(name)
  await end('b1')
  expect(started).toEqual(['a1', 'a2', 'b1'])
  await end('a1')
  expect(started.at(-1)).toBe('a3')
})

test('work that is cancelled while it waits never starts, and takes no place', async () => {
  const { started, add, end } = watched(new FairPool(1))
  const cancel = new AbortController()
  void add('a1')
  const cancelled = add('b1', cancel.signal)
  void add('c1')
  cancel.abort(new Error('No longer wanted'))
  await expect(cancelled).rejects.toThrow('No longer wanted')
  await end('a1')
  expect(started).toEqual(['a1', 'c1'])
})
