import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withSide } from '../../landing/build/conflicts'
import { sandbox } from '../../testing/sandbox'
import { markedFile } from './marked-file'
import { markerNumbers, readMarkers, withMarkers } from './markers'
import { mergeVersions } from './merge-tree'
import { objectId, Repository } from './repository'

const LOOKALIKES = ['<<<<<<< ours', '<<<<<<< HEAD', '||||||| base', '>>>>>>> theirs', '======', '============', '\\=']

test('hunks are read whole, with markers of any length and among lines that look like markers', () => {
  const side = fc.array(fc.constantFrom('text', '', 'a\r=======', ...LOOKALIKES), { maxLength: 4 })
  const hunk = fc.record({ above: side, ours: side, base: side, theirs: side })
  const [size, lineEnd] = [fc.constantFrom(3, 7, 32), fc.constantFrom('\n', '\r\n')]
  const property = fc.property(fc.array(hunk, { maxLength: 4 }), size, lineEnd, (hunks, length, end) => {
    const text = (lines: string[]) => lines.map((line) => line + end).join('')
    const [open, base, separator, close] = ['<', '|', '=', '>'].map((sign) => sign.repeat(length))
    const marked = hunks.flatMap((one) =>
      [one.above, `${open} a1`, one.ours, `${base} c0`, one.base, separator, one.theirs, `${close} b2`].flat(),
    )
    const read = readMarkers(text(marked), { ours: 'a1', base: 'c0', theirs: 'b2' })
    expect(read.hunks).toMatchObject(
      hunks.map((one) => Object.fromEntries(Object.entries(one).map(([name, lines]) => [name, text(lines)]))),
    )
    const shown = withMarkers(read).split(end)
    for (const numbers of markerNumbers(read))
      expect(numbers.map((line) => shown[line - 1])).toEqual([
        '<<<<<<< ours',
        '||||||| base',
        '=======',
        '>>>>>>> theirs',
      ])
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test("choosing a side of git's own conflicts gives that side, whatever its lines and git's settings", async () => {
  const repo = sandbox().repo('repo', { '.gitattributes': '*.long conflict-marker-size=12\n' })
  repo.git('config', 'merge.conflictStyle', 'zdiff3')
  const repository = new Repository(repo.dir)
  const lines = fc.array(fc.constantFrom('=======', '=======', ...LOOKALIKES), { maxLength: 3 })
  const file = fc.record({
    base: lines,
    ours: lines,
    theirs: lines,
    end: fc.constantFrom('\n', '\r\n'),
    ended: fc.boolean(),
  })
  const files = fc
    .sample(file, { seed: 1, numRuns: 40 })
    .map((one, n) => ({ ...one, path: `${n}.${n % 3 ? 'md' : 'long'}` }))
  // Between their first and last lines, the sides share no line with the base, so each file is one hunk.
  const textOf = (one, side) =>
    [side, ...one[side].filter((line) => side === 'base' || !one.base.includes(line)), `${side}.`].join(one.end) +
    (one.ended ? one.end : '')
  const blobs = new Map()
  const version = (side) => ({
    commit: null,
    changes: files.map((one) => {
      const content = Buffer.from(textOf(one, side))
      blobs.set(objectId('sha1', 'blob', content), content)
      return { path: one.path, mode: '100644', blob: objectId('sha1', 'blob', content) }
    }),
  })
  const merge = await mergeVersions(
    repository,
    { base: version('base'), ours: version('ours'), theirs: version('theirs') },
    blobs,
  )
  for (const one of files) {
    const marked = await markedFile(repository, merge, one.path)
    for (const side of ['ours', 'theirs'] as const) expect(withSide(marked!, side)?.toString()).toBe(textOf(one, side))
  }
  repository.objects.release()
  await repository.gits.release()
})
