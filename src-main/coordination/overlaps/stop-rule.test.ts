import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isWithin } from '@shared/paths'
import { newSession } from '../sessions/tasks'
import { muchTheSame, wordingOf } from './wording'
import { liveOverlaps } from './live-overlaps'
import { afterShowing, isNews, unseenStops } from './stop-rule'
import { WorkIndex } from './work-index'

const FOLDERS = ['a', 'a/b', 'c']
const FILES = ['a/x', 'a/y', 'a/b/x', 'c/x', 'x']
const places = fc.subarray([...FOLDERS, ...FILES], { maxLength: 3 })
const work = fc.record({
  paths: places,
  claims: fc.subarray([...FOLDERS, ...FILES], { maxLength: 1 }),
  edited: fc.subarray(FILES, { maxLength: 1 }),
})

function world() {
  const index = new WorkIndex()
  const seen = new Map()
  const overlapsOf = (paths) =>
    liveOverlaps(index, { paths, folders: new Set(FOLDERS), duplicates: [], near: false, isQuiet: () => false })
  return {
    index,
    join: (about) => {
      const session = newSession({ agent: 'other', task: '', origin: 'task', folders: FOLDERS, ...about })
      index.place(session)
      return session
    },
    tell: (paths) => {
      const news = overlapsOf(paths).filter((overlap) => isNews(seen, overlap))
      for (const overlap of news) seen.set(overlap.subject, afterShowing(seen.get(overlap.subject), overlap))
      return news
    },
    stops: (files) => unseenStops(seen, overlapsOf(files)),
  }
}

const wouldStop = (other, file) =>
  other.claims.some((claim) => isWithin(file, claim)) || [...other.paths, ...other.edited].includes(file)

test('a land is stopped by exactly those on its files that were not shown for those files', () => {
  const several = fc.array(work, { maxLength: 3 })
  const property = fc.property(
    several,
    places,
    several,
    fc.subarray(FILES, { minLength: 1 }),
    (early, mine, late, files) => {
      const { join, tell, stops } = world()
      const shown = early.map(join)
      tell(mine)
      const unseen = files.filter((file) => !mine.some((path) => isWithin(file, path)))
      const expected = [
        ...shown.filter((other) => unseen.some((file) => wouldStop(other, file))),
        ...late.map(join).filter((other) => files.some((file) => wouldStop(other, file))),
      ]
      expect(new Set(stops(files).map(({ subject }) => subject))).toEqual(new Set(expected.map(({ id }) => id)))
    },
  )
  fc.assert(property, { seed: 2, numRuns: 500 })
})

test('nothing is told twice, and those who have left are not told at all', () => {
  const property = fc.property(fc.array(work, { maxLength: 5 }), places, (others, mine) => {
    const { index, join, tell } = world()
    const sessions = others.map(join)
    tell(mine)
    expect(tell(mine)).toEqual([])
    for (const session of sessions) index.remove(session)
    expect(index.paths.node('')).toBeUndefined()
  })
  fc.assert(property, { seed: 3 })
})

test('a notice comes again when its level rises', () => {
  const { index, join, tell } = world()
  const other = join({ paths: ['a/x'] })
  tell(['a/x'])
  index.place({ ...other, claims: ['a/x'] })
  expect(tell(['a/x'])).toMatchObject([{ reasons: [{ level: 'claimed' }] }])
})

test('over fifty on a path are one notice, which covers them as the crowd thins but not a newcomer', () => {
  const { index, join, tell, stops } = world()
  const crowd = Array.from({ length: 51 }, () => join({ paths: ['a/x'] }))
  expect(tell(['a'])).toMatchObject([{ about: { count: 51 } }])
  expect(stops(['a/x'])).toEqual([])
  for (const session of crowd.slice(5)) index.remove(session)
  expect(stops(['a/x'])).toEqual([])
  const newcomer = join({ paths: ['a/x'] })
  expect(stops(['a/x']).map(({ subject }) => subject)).toEqual([newcomer.id])
})

test('the index finds the same similar tasks as a comparison with each', () => {
  const words = fc.constantFrom('fix', 'the', 'login', 'page', 'token', 'tokens', 'expired', 'refuse', '登录')
  const task = fc.array(words, { minLength: 1, maxLength: 6 }).map((chosen) => chosen.join(' '))
  const property = fc.property(fc.array(task, { maxLength: 12 }), task, (theirs, mine) => {
    const index = new WorkIndex()
    const sessions = theirs.map((text) => newSession({ agent: 'other', task: text, origin: 'task' }))
    for (const session of sessions) index.place(session)
    const expected = sessions.filter((other) => muchTheSame(wordingOf(mine), wordingOf(other.task)))
    expect(new Set(index.similarTo({ agent: 'me', task: mine, paths: [], claims: [] }))).toEqual(new Set(expected))
  })
  fc.assert(property, { seed: 4, numRuns: 300 })
})
