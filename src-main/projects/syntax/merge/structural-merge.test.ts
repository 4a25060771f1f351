import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeStructurally } from './structural-merge'

/** `«…»` is repeated for each name that is added there, with the name in place of `$`. */
function fill(template: string, names: string[][]) {
  let slot = 0
  return template.replace(/«(.*?)»/gs, (_, item) => names[slot++].map((name) => item.replaceAll('$', name)).join(''))
}

const everywhere = (template, ...names) => fill(template, Array(20).fill(names))

async function merge(language, base, ours, theirs) {
  return (await mergeStructurally({ language, base, ours, theirs }))?.text
}

const SCRIPT = `import { a«, $» } from './a'
«import $ from './$'
»
export const table = {
  a: 1,
«  $: 'é 😀',
»}

export class Shop {
  a = 1
«
  /** About $. */
  $() {
    return this.a
  }
»}

export function total(lines«, $ = 0») {
  // Sums.
«  // Also $.
»  return sum(lines, [0«, '$'»])
}
«
export function $() {
  return 1
}
»`

const FILES = {
  javascript: SCRIPT,
  typescript: `interface Options {\n  a: string\n«  $?: number\n»}\n\ntype Short = { a: 1«; $: 2» }\n\n${SCRIPT}`,
  tsx: `const view = (\n  <Row\n    a="1"\n«    $={2}\n»  />\n)\n\n${SCRIPT}`,
  python: `import os
«import $
»from a import b«, $»

NAMES = [
    "a",
«    "$",
»]


class Shop:
    def __init__(self, a«, $=None»):
        """Makes a shop.

        :param a: the first.
«        :param $: another.
»        """
        self.a = a
«        self.$ = None
»«
    @property
    def $(self):
        return 1
»

def run():
    return make(
        a=1,
«        $=2,
»    )
«

def $():
    return 1
»`,
  go: `package shop

import (
\t"fmt"
«\t"$"
»)

type Shop struct {
\ta int
«\t$ string
»}

var sizes = map[string]int{"a": 1«, "$": 2»}
«
// $ prints.
func $() {
\tfmt.Println()
}
»`,
  rust: `use a::{b«, $»};
«mod $;
»
struct Shop {
    a: u8,
«    $: u8,
»}

impl Shop {
    fn new() -> Vec<u8> {
        vec![a«, $(1, 2)»]
    }
«
    #[inline]
    fn $() {
        run();
    }
»}
`,
  java: `import a.B;
«import a.$;
»
class Shop {
    int[] sizes = {a«, $»};
«    private int $;
»
    void run() {}
«
    @Override
    public void $() {
        run();
    }
»}
`,
  json: `{\n  "files": ["a"«, "$"»],\n  "scripts": {\n«    "_$": "x",\n»    "a": "b",\n    "c": "d"«,\n    "$": "y"»\n  }\n}\n`,
  yaml: `flow: [a«, $»]\nsteps:\n  - a\n«  - name: $\n    run: x\n»env:\n  a: 1\n«  $: 2\n»last: 1\n«$:\n  b: 2\n»`,
  markdown: `# Notes\n\nFirst.\n«More on $.\n»\n- a\n«- $\n»\n## Old\n\nText.\n«\n## $\n\n### Fixed\n\n- Nothing.\n»`,
}

const SAVED = {
  lf: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\ufeff${text}`,
}

test.each(Object.entries(FILES))(
  "additions to %s are joined byte for byte, the target's first",
  async (language, template) => {
    const slots = template.split('«').length - 1
    const counts = fc.array(fc.nat(2), { minLength: slots, maxLength: slots })
    const saving = fc.constantFrom(...Object.values(SAVED))
    const property = fc.asyncProperty(counts, counts, fc.nat(slots - 1), saving, async (a, b, met, save) => {
      const named = (side, all) =>
        all.map((count, slot) =>
          Array.from({ length: count || Number(slot === met) }, (_, at) => `${side}${slot}n${at}`),
        )
      const text = (...sides) =>
        save(
          fill(
            template,
            a.map((_, slot) => sides.flatMap((side) => side[slot])),
          ),
        )
      const [ada, bo] = [named('ada', a), named('bo', b)]
      expect(await merge(language, text(), text(ada), text(bo))).toBe(text(ada, bo))
      expect(await merge(language, text(), text(bo), text(ada))).toBe(text(bo, ada))
    })
    await fc.assert(property, { seed: 18, numRuns: 25 })
  },
)

test.each(Object.entries(FILES))(
  'whatever else changes in %s, no word is lost or invented',
  async (language, template) => {
    const edits = fc.array(fc.tuple(fc.constantFrom('drop', 'repeat', 'reword'), fc.nat(60)), { maxLength: 2 })
    const edited = (name, steps) => {
      const lines = everywhere(template, name).split(/(?<=\n)/)
      for (const [step, number] of steps) {
        const at = number % lines.length
        const reworded = lines[at].replace(/\w+(?=\W*$)/, `$&${name}`)
        lines[at] = { drop: '', repeat: lines[at] + reworded, reword: reworded }[step]
      }
      return lines.join('')
    }
    const words = (...texts) =>
      texts.flatMap((text) => text.match(/\w+|[^\s,;]/g)).toSorted((a, b) => a.localeCompare(b))
    let merged = 0
    const property = fc.asyncProperty(edits, edits, async (a, b) => {
      // What both sides delete is deleted once.
      fc.pre(![a, b].every((steps) => steps.some(([step]) => step === 'drop')))
      const [base, ours, theirs] = [everywhere(template), edited('ada', a), edited('bo', b)]
      const results = [await merge(language, base, ours, theirs), await merge(language, base, theirs, ours)]
      expect(results[1] === undefined).toBe(results[0] === undefined)
      for (const result of results.filter(Boolean)) expect(words(result, base)).toEqual(words(ours, theirs))
      if (results[0] && a.length + b.length > 0) merged++
    })
    await fc.assert(property, { seed: 18, numRuns: 60 })
    expect(merged).toBeGreaterThan(0)
  },
)

test.each([
  ['statements', 'python', 'def run(x):\n«    x = $(x)\n»    return x\n'],
  ['calls at the top', 'javascript', 'start()\n«app.use($)\n»'],
  ['variables of a function', 'typescript', 'function run() {\n«  const $ = next()\n»  return 1\n}\n'],
  ['statements', 'go', 'package a\n\nfunc run() {\n«\t$()\n»\treturn\n}\n'],
  ['statements', 'rust', 'fn run() {\n«    let $ = 1;\n»    go();\n}\n'],
  ['statements', 'java', 'class A {\n  void run() {\n«    $();\n»  }\n}\n'],
  ['required parameters', 'python', 'def run(a«, $»):\n    pass\n'],
  ['required parameters', 'typescript', 'function run(a«, $: number») {}\n'],
  ['arguments by place', 'python', 'run(a«, $»)\n'],
  [
    'parameters that a call gives by place',
    'python',
    'def run(a«, $=0»):\n    pass\n\n\ndef go():\n    pass\n«\n\ndef $():\n    run(1, 2)\n»',
  ],
  ['decorators', 'python', '«@$\n»def run():\n    pass\n'],
  ['members that are numbered by place', 'typescript', 'enum A {\n  a,\n«  $,\n»}\n'],
  ['constants that are numbered by place', 'go', 'package a\n\nconst (\n\ta = iota\n«\t$\n»)\n'],
  ['lines of a string', 'python', 'SQL = """\nselect\n«$\n»"""\n'],
  ['lines of a script', 'yaml', 'run: |\n  make\n«  $\n»'],
  ['lines of code', 'markdown', '```\nmake\n«$\n»```\n'],
  ['one function', 'typescript', 'const a = 1\n«function total() {\n  return "$"\n}\n»'],
  ['one import', 'python', 'import os\n«from $ import total\n»'],
  ['one key', 'json', '{\n  "a": 1«,\n  "b": "$"»\n}\n'],
  ['one key', 'yaml', 'a: 1\n«b: $\n»'],
  ['one method', 'go', 'package a\n«\nfunc (s *Shop) Total() { $() }\n»'],
  ['one field', 'rust', 'struct A {\n    a: u8,\n«    b: $,\n»}\n'],
  ['one field', 'java', 'class A {\n«  $ total;\n»}\n'],
  ['one heading', 'markdown', '# A\n«\n## B\n\n$\n»'],
  ['one overload', 'java', 'class A {\n  void f() {}\n«  void f(int a) { $(); }\n»}\n'],
  ['one entry', 'typescript', 'new Map([\n  ["a", 1],\n«  ["b", $],\n»])\n'],
  ['one entry', 'rust', 'fn f() {\n    HashMap::from([("a", 1)«, ("b", $)»]);\n}\n'],
  ['one entry', 'java', 'class A {\n  Object a = Map.ofEntries(entry("a", 1)«, entry("b", $)»);\n}\n'],
  ['one key', 'java', 'class A {\n  Object a = Map.of("a", 1«, "b", $»);\n}\n'],
  ['one record', 'typescript', 'const a = [\n«  { id: "b", run: $ },\n»]\n'],
  ['one number', 'markdown', '1. a\n«2. $\n»'],
  ['a star before an old parameter', 'python', 'def run(a«, *, $=0», z=1):\n    pass\n'],
  ['anything to a file that does not parse', 'python', 'def (:\n«import $\n»'],
])('both adding %s stays a conflict in %s', async (_, language, template) => {
  const [base, ours, theirs] = [[], ['ada'], ['bo']].map((names) => everywhere(template, ...names))
  expect(await merge(language, base, ours, theirs)).toBeUndefined()
})

test.each([
  ['one name at two places', 'a = 1\n', 'def x(): pass\na = 1\nb = 2\n', 'a = 1\nc = 3\ndef x(): return\n'],
  ['one line changed twice', 'a = 1\n\n\nz = 1\n', 'a = 2\n\n\nz = 1\nb = 2\n', 'a = 3\n\n\nz = 1\nc = 3\n'],
  [
    'a statement on either side of a blank line',
    'def f(x):\n    a()\n\n    z()\n',
    'def f(x, b=1):\n    a()\n    b()\n\n    z()\n',
    'def f(x, c=1):\n    a()\n\n    c()\n    z()\n',
  ],
  ['a list that one side deletes', 'a = [1]\nz = 1\n', 'z = 1\nb = 2\n', 'a = [1, 2]\nz = 1\nc = 3\n'],
  ['a function that one side renames', 'def a(x): pass\n', 'def b(x, y=1): pass\n', 'def a(x, z=1): pass\n'],
])('%s stays a conflict', async (_, base, ours, theirs) => {
  expect(await merge('python', base, ours, theirs)).toBeUndefined()
})

test.each([
  ['fields with no last line end', 'go', 'package a\n\ntype A struct {\n«\t$ int\n»}'],
  ['derived traits', 'rust', '#[derive(Debug«, $»)]\nstruct A;\n'],
  ['keys and values', 'java', 'class A {\n  Object a = Map.of("a", 1«, "$", 1»);\n}\n'],
  ["a class's tuple of names", 'python', 'class A:\n    fields = ("a", "b"«, "$"»)\n'],
  ['rows that begin alike', 'python', 'ROWS = [(1, 2)«, (1, $)»]\n'],
  ['items that are all numbered 1', 'markdown', '1. a\n«1. $\n»'],
])('%s are joined in %s', async (_, language, template) => {
  const text = (...names) => everywhere(template, ...names)
  expect(await merge(language, text(), text('ada'), text('bo'))).toBe(text('ada', 'bo'))
})

test.each([
  ['*, a=1', '*, b=1', '*, a=1, b=1'],
  ['*, a=1', 'b=1', 'b=1, *, a=1'],
  ['a=1', '*, b=1', 'a=1, *, b=1'],
])('the parameters (%s) and (%s) keep their side of one star', async (ours, theirs, both) => {
  const text = (...added) => `def run(${['x', ...added, '**rest'].join(', ')}):\n    pass\n`
  expect(await merge('python', text(), text(ours), text(theirs))).toBe(text(both))
})

test('mixed line ends and a missing last one are kept, and the joins are listed', async () => {
  const text = (...names) => everywhere('import os\r\n«import $\n»\r\nx = f(a=1«, $=2»)  \t', ...names)
  expect(await mergeStructurally({ language: 'python', base: text(), ours: text('ada'), theirs: text('bo') })).toEqual({
    text: text('ada', 'bo'),
    joins: [
      { line: 2, ours: 'import ada', theirs: 'import bo' },
      { line: 5, ours: 'ada=2', theirs: 'bo=2' },
    ],
  })
})
