import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Admission, MAX_HELD, MAX_HELD_BODY, PER_TURN } from './admission'

function holding(count) {
  const [admission, begun] = [new Admission(), []]
  for (let n = 0; n < count; n++) void admission.turnOf('').then(() => begun.push(n))
  return { admission, begun }
}

test('a turn of the event loop begins one group of requests, oldest first', async () => {
  const { admission, begun } = holding(2 * PER_TURN)
  await nextTurn()
  expect(begun).toHaveLength(PER_TURN)
  void admission.turnOf('').then(() => begun.push('late'))
  await nextTurn()
  expect(begun).toHaveLength(2 * PER_TURN)
  await nextTurn()
  expect(begun).toEqual([...Array(2 * PER_TURN).keys(), 'late'])
})

test('no more requests are held than the bound', async () => {
  const { begun } = holding(MAX_HELD + 500)
  await nextTurn()
  expect(begun).toHaveLength(500)
})

test('a large body is not held', async () => {
  const { admission, begun } = holding(1)
  await admission.turnOf(' '.repeat(MAX_HELD_BODY + 1))
  expect(begun).toEqual([])
})
