import { runInThisContext } from 'node:vm'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isCommentOnly } from './comment-only'
import { isWhitespaceOnly } from './whitespace-only'

/** Code in which `§` stands for text that only looks like a comment or like trailing blanks, and `¶` for a real comment. */
const STATEMENTS = [
  'f("a//§") ¶',
  "f('/* § */') ¶",
  'f(`\n// §\n${1 /* c */}/* § */`) ¶',
  'f(/[//]§/) ¶',
  'f(<p>\n// §\n</p>) ¶',
  'f(<a href="//§" />) ¶',
  'f("\\"//§") ¶',
  'f(a / b, "/§", c / d) ¶',
  'f(x§) ¶',
]
const word = fc.stringMatching(/^[a-d]{1,4}$/)
const program = fc.array(fc.constantFrom(...STATEMENTS), { minLength: 1, maxLength: 5 })
const comment = fc.oneof(
  fc.constant(''),
  word.map((text) => `// ${text} "it's`),
  word.map((text) => `/* ${text} \` */`),
)

function source(statements: string[], remark: string, changed = -1, text = '') {
  return statements
    .map((one, at) => `${one.replaceAll('§', at === changed ? `q${text}` : 'q').replace('¶', remark)}\n`)
    .join('')
}

test('any change to plain comments is approved', () => {
  const property = fc.property(program, comment, comment, (statements, before, after) =>
    isCommentOnly('a.tsx', source(statements, before), source(statements, after)),
  )
  fc.assert(property, { seed: 7 })
})

test('no change to code or to a string is approved, with or without a change to comments', () => {
  const property = fc.property(program, comment, comment, fc.nat(), word, (statements, before, after, at, text) => {
    const versions = [source(statements, before), source(statements, after, at % statements.length, text)] as const
    return !isCommentOnly('a.tsx', ...versions) && !isWhitespaceOnly('a.tsx', ...versions)
  })
  fc.assert(property, { seed: 7, numRuns: 300 })
})

test('whatever is inserted anywhere, an approved script computes the same', () => {
  const before =
    'let a = 6 // six\nconst s = `x\n// y\n${a}` /* z */ + "//" + /\\/* /.source\nfunction g() { return /* r */ a }\na\n++a\nreturn [s, g(), a / 2 / 3]\n'
  const run = (body: string) => JSON.stringify(runInThisContext(`(() => {\n${body}\n})()`))
  const insert = fc.constantFrom(
    ' ',
    '\t',
    '\n',
    '\r',
    '//',
    '// c\n',
    '/**/',
    '/*\n*/',
    '/*',
    '*/',
    '\u2028',
    'c',
    '<!--',
  )
  let approved = 0
  const property = fc.property(fc.nat(before.length), insert, fc.nat(2), (at, text, cut) => {
    const after = before.slice(0, at) + text + before.slice(at + cut)
    const versions = [before, after].map((body) => `function f() {\n${body}\n}\n`) as [string, string]
    if (!isCommentOnly('a.js', ...versions) && !isWhitespaceOnly('a.js', ...versions)) return
    approved++
    expect(run(after)).toBe(run(before))
  })
  fc.assert(property, { seed: 7, numRuns: 3000 })
  expect(approved).toBeGreaterThan(100)
})

test.each([
  '// @ts-ignore',
  '// @ts-expect-error why',
  '/// <reference types="node" />',
  '// eslint-disable-next-line',
  '/* global fetch */',
  '// prettier-ignore',
  '/* istanbul ignore next */',
  '/* v8 ignore next */',
  '/*#__PURE__*/',
  '/* webpackChunkName: "a" */',
  '/** @jsx h */',
  '/** @type {number} */',
  '/** @param {string} a */',
  '//# sourceMappingURL=a.map',
  '// biome-ignore lint: why',
  '#!/usr/bin/env node',
])('%s is code', (directive) => {
  expect(isCommentOnly('a.ts', 'f()\n', `${directive}\nf()\n`)).toBe(false)
  expect(isCommentOnly('a.ts', `${directive}\nf()\n`, 'f()\n')).toBe(false)
})

test.each([
  [
    'a.ts',
    '/** Adds.\n * @param a one */\nf()',
    '/** Sums, see https://example.com/a.\n * @param a first */\nf()',
    true,
  ],
  ['a.ts', '// @ts-ignore\nf()\ng() // old', '// @ts-ignore\nf()\ng() // TODO: new', true],
  ['a.ts', '// @ts-ignore\nf()\ng()', 'f()\n// @ts-ignore\ng()', false],
  ['a.ts', 'f( 1 ) // a', 'f(1) // b', false],
  ['a.ts', 'f( // a', 'f( // b', false],
  ['a.py', '# a\n', '# b\n', false],
])('comment_only on %s: %j to %j is %s', (path, before, after, approved) => {
  expect(isCommentOnly(path, before, after)).toBe(approved)
})

test.each([
  ['a.ts', 'f(`a\nb`)  \n', 'f(`a\r\nb`)\r\n', true],
  ['a.ts', 'f(`a \nb`)\n', 'f(`a\nb`)\n', false],
  ['a.txt', "it's  \nhere", "it's\nhere\n", true],
  ['a.txt', 'a\n', '  a\n', false],
  ['a.py', 'f("a")  \n', 'f("a")\n', true],
  ['a.py', 'f("""a \nb""")\n', 'f("""a\nb""")\n', false],
  ['a.c', '#define A \\ \n1\n', '#define A \\\n1\n', false],
  ['a.rs', '/* " */ f("a \n\\"b");\n', '/* " */ f("a\n\\"b");\n', false],
  ['a.yaml', 'a: |\n  b \n', 'a: |\n  b\n', false],
  ['a.js', '#!/bin/node\nf()\n', '#!/bin/node\r\nf()\r\n', false],
  ['Makefile', 'A = b \n', 'A = b\n', false],
])('whitespace_only on %s: %j to %j is %s', (path, before, after, approved) => {
  expect(isWhitespaceOnly(path, before, after)).toBe(approved)
})

test.each([
  ['a.cjs', 'if (done) return'],
  ['a.ts', 'export { Ambient }'],
  ['a.ts', 'class A { @observed accessor size = 1 }'],
])('a comment in %s above %j may become a link, but not a directive', (path, code) => {
  expect(isCommentOnly(path, `// Old\n${code}`, `// https://example.com/why\n${code}`)).toBe(true)
  expect(isCommentOnly(path, `// Old\n${code}`, `// NOLINT\n${code}`)).toBe(false)
})
