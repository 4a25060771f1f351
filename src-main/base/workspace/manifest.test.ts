import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Failure } from '@shared/failure'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { ManifestReader } from './manifest'

function reader() {
  const { root } = sandbox()
  return (text: string) => {
    writeFiles(root, { '.meta.yaml': text })
    return new ManifestReader(root).read()
  }
}

const multiplying = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`).join('')

test.each([
  ['over a mebibyte', `projects: {}\n${'#'.repeat(1 << 20)}`, /larger than the limit of 1048576 bytes/],
  ['aliases that multiply', `a0: &a0 [x]\n${multiplying}projects: {}`, /alias/],
  [
    'thousands of aliases',
    Array.from({ length: 2001 }, (_, n) => `a${n}: [&a${n} x, *a${n}]\n`).join(''),
    /2000 aliases/,
  ],
  ['endless nesting', `projects: ${'['.repeat(500_000)}`, /nested/],
])('a manifest with %s is refused', (_, text, problem) => {
  expect(() => reader()(text)).toThrow(problem)
})

test('any text gives projects, is passed over, or is an error that names the file', () => {
  const read = reader()
  const words = ['a', 'path', 'tags', ': ', '\n', '\n  ', '\n    ', '- ', '&x ', '*x', '<<', '? ', '!!int ', '---', '~']
  const unit = fc.constantFrom(...words, ...'[]{},"|#\t\0'.split(''))
  const property = fc.property(fc.string({ unit, maxLength: 20 }), (text) => {
    let outcome
    try {
      outcome = read(`projects:\n  ${text}`)?.projects.every(({ name, path }) => name && typeof path === 'string')
    } catch (error) {
      outcome = error instanceof Failure && error.message.startsWith('.meta.yaml')
    }
    expect(outcome).not.toBe(false)
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
