import { expect, test } from 'vitest'
import { parseNote } from '../../landing/knowledge/note-file'
import { parseCommentedJson } from '../../supervision/programs/user-files'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { ManifestReader } from './manifest'
import { parseSettings, parseTrustedSettings } from './settings-file'

const list = (item: string, count: number) => `[${`${item},`.repeat(count)}]`

function manifest(name: string, text: string) {
  const { home } = sandbox()
  writeFiles(home, { [name]: text })
  return new ManifestReader(home).read()
}

test.each([
  ['a long list', `quiet_paths:\n${'- a/b/c/d\n'.repeat(104_000)}`, 'over 50000 words'],
  ['empty lines', '\n'.repeat(1e6), 'over 50000 words'],
  ['stray brackets', ']'.repeat(1e6), 'over 50000 words'],
  ['bad escapes', `a: "${'\\q'.repeat(500_000)}"`, 'over 50000 words'],
  ['deep lists', '['.repeat(1e6), 'over 100 levels'],
  ['aliases of a list', `a: &a ${list('x', 9000)}\nb: ${list('*a', 1900)}`, 'aliases are written out'],
  ['aliases of a text', `a: &a ${'x'.repeat(9e5)}\nb: ${list('*a', 1900)}`, 'aliases are written out'],
  ['aliases inside their anchor', `a: &a ${list('*a', 100)}`, 'aliases are written out'],
  ['many wrong items', `checks: ${list('{}', 15_000)}`, 'line 1: checks.0.name'],
  ['many patterns', `target: a\nquiet_paths: ${list('a', 1001)}`, 'line 2: quiet_paths: expected at most 1000'],
  ['a long pattern', `review: { docs: ${'a'.repeat(70_000)} }`, 'review.docs: expected at most'],
  ['many files to copy', `projects: { a: { worktree: { copy: ${list('a', 1001)} } } }`, 'projects.a.worktree.copy'],
])('settings with %s are refused', (_, text, message) => {
  expect(() => parseSettings(Buffer.from(text))).toThrow(message)
})

test('settings that were trusted under wider limits still apply', () => {
  expect(parseTrustedSettings(Buffer.from(`quiet_paths: ${list('a', 26_000)}`)).quiet_paths).toHaveLength(26_000)
})

test('a manifest may share a block among 2,000 projects', () => {
  const projects = Array.from({ length: 2000 }, (_, index) => `  p${index}: { <<: *all, path: libs/p${index} }\n`)
  const read = manifest('.meta.yaml', `all: &all { tags: [a, b], depends_on: [c] }\nprojects:\n${projects.join('')}`)
  expect(read?.projects.at(-1)).toMatchObject({ name: 'p1999', tags: ['a', 'b'] })
})

test.each(['.meta', '.meta.yaml'])('a %s of very many values is refused', (name) => {
  expect(() => manifest(name, `{"projects":${list('{}', 300_000)}}`)).toThrow('over 200000 words')
})

test('front matter past its limits is a problem of that note', () => {
  expect(parseNote(`---\na: ${list('b', 100_000)}\n---\n`).problem).toContain('over 5000 words')
  expect(parseNote(`---\na: ${'['.repeat(100_000)}\n---\n`).problem).toContain('over 100 levels')
})

test('a JSON settings file past its limits is refused', () => {
  expect(() => parseCommentedJson(list('{}', 300_000))).toThrow('more than 50000 values')
  expect(() => parseCommentedJson(`${'['.repeat(1e5)}${']'.repeat(1e5)}`)).toThrow('deeper than 32 levels')
})
