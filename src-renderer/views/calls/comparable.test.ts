import { expect, test } from 'vitest'
import { comparable } from './comparable'

test('the lines of an output are lines, and a backslash before an n is none', () => {
  expect(comparable({ stdout: 'one\nC:\\new\n' })).toBe('{\n  "stdout": "one\n    C:\\\\new\n    "\n}')
})
