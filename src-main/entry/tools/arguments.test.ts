import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { Failure } from '@shared/failure'
import { testTool } from '../../testing/endpoint'
import { parseArguments } from './arguments'

const input = z.strictObject({
  message: z.string().min(1),
  force: z.boolean().optional(),
  limit: z.int().optional(),
  verdict: z.enum(['approve', 'reject']).optional(),
  changes: z.array(z.strictObject({ path: z.string(), delete: z.boolean().optional() })).optional(),
})
const tool = testTool('land', () => ({ data: {} }), { input })
const valid = fc.record(
  {
    message: fc.oneof(fc.string({ minLength: 1 }), fc.json()),
    force: fc.boolean(),
    limit: fc.integer(),
    changes: fc.array(fc.record({ path: fc.string(), delete: fc.boolean() }, { requiredKeys: ['path'] })),
  },
  { requiredKeys: ['message'] },
)

function refusal(args: unknown, lenient = false) {
  try {
    parseArguments(tool, args, lenient)
  } catch (error) {
    if (error instanceof Failure) return `${error.message} ${error.hint ?? ''}`
    throw error
  }
}

test.each([
  [{}, '"message" is required (a string)'],
  [{ message: null }, '"message" is required'],
  [{ message: '' }, '"message" cannot be ""'],
  [{ message: 12 }, '"message" must be a string, not 12'],
  [{ message: 'm', limit: 1.5 }, '"limit" must be an integer, not 1.5'],
  [{ message: 'm', verdict: 'maybe' }, '"verdict" must be one of "approve", "reject", not "maybe"'],
  [{ message: 'm', tags: 'web' }, 'unknown argument "tags" (given "web")'],
  [{ message: 'm', changes: [{ path: 'a', mode: 7 }] }, 'unknown argument "changes[0].mode" (given 7)'],
  [{ message: 'm', changes: [{ path: 'a', wait_for_previous: true }] }, 'changes[0].wait_for_previous'],
  [{ message: 'm', changes: [null] }, '"changes[0]" must be an object, not null'],
  [JSON.parse('{"message":"m","__proto__":{"force":true}}'), 'unknown argument "__proto__"'],
  [['m'], 'the arguments must be an object, not ["m"]'],
])('%j is refused by name and value', (args, words) => {
  expect(refusal(args)).toMatch(/^land: /)
  expect(refusal(args)).toContain(words)
})

test('null is not given, at any depth, and wait_for_previous is dropped', () => {
  const sent = { message: 'm', force: null, changes: [{ path: 'a', delete: null }], wait_for_previous: true }
  expect(parseArguments(tool, sent, false)).toStrictEqual({ message: 'm', changes: [{ path: 'a' }] })
  expect(sent.wait_for_previous).toBe(true)
})

test('lenient is mentioned only where it would help, and decodes only the declared type', () => {
  expect(refusal({ message: 'm', force: 'true' })).toContain('?lenient=1')
  for (const wrong of [{ force: 'yes' }, { force: '1' }, { limit: '1.5' }, { limit: ' 1' }, { changes: '{}' }]) {
    expect(refusal({ message: 'm', ...wrong })).not.toContain('lenient')
    expect(refusal({ message: 'm', ...wrong }, true)).toBeDefined()
  }
})

test('values sent as their JSON are refused strictly, and read back leniently', () => {
  const property = fc.property(valid, (args) => {
    const { message, ...typed } = args
    const sent = {
      message,
      ...Object.fromEntries(Object.entries(typed).map(([key, one]) => [key, JSON.stringify(one)])),
    }
    expect(parseArguments(tool, args, false)).toEqual(args)
    expect(parseArguments(tool, sent, true)).toEqual(args)
    expect(refusal(sent) === undefined).toBe(Object.keys(typed).length === 0)
  })
  fc.assert(property, { seed: 1 })
})

test('any JSON is parsed, or refused in a short message', () => {
  const keys = fc.oneof(fc.constantFrom(...Object.keys(input.shape), 'constructor'), fc.string())
  const property = fc.property(
    fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue())),
    fc.boolean(),
    (args, lenient) => {
      expect((refusal(args, lenient) ?? '').length).toBeLessThan(4000)
    },
  )
  fc.assert(property, { seed: 2, numRuns: 500 })
})
