import fc from 'fast-check'
import { expect, test } from 'vitest'
import { patchBetween, readPatch } from './patch'

const line = fc.constantFrom('a', 'b', '', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a/x b/x', '\\ No', 'new file')
const lines = fc.array(line, { maxLength: 8 })
const textOf = (rows: string[]) => rows.map((row) => `${row}\n`).join('')

test('each line of a patch has its text and its numbers, also where the text looks like a patch or is cut', () => {
  const property = fc.property(lines, lines, fc.nat(20), (before, after, kept) => {
    const patch = patchBetween('x', textOf(before), textOf(after))
    const whole = readPatch(patch)
    const cut = readPatch(patch.split('\n', kept).join('\n'))
    expect(whole.map(({ path }) => path)).toEqual(['x'])
    for (const { text, oldLine, newLine } of [...whole, ...cut].flatMap((file) => file.lines)) {
      if (oldLine) expect(text).toBe(before[oldLine - 1])
      if (newLine) expect(text).toBe(after[newLine - 1])
    }
    const count = (kind: string) => whole[0]!.lines.filter((one) => one.kind === kind).length
    expect(count('added') - count('removed')).toBe(after.length - before.length)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test("a name comes out of git's quotes as it was", () => {
  const property = fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (name) => {
    const octal = Array.from(new TextEncoder().encode(name), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(
      '',
    )
    expect(readPatch(`diff --git "a/${octal}" "b/${octal}"\nnew file mode 100644\n`)[0]?.path).toBe(name)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})
