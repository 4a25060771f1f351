import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changesetStatusSchema } from '@shared/changesets'
import { changesetThatIs as is, partWith } from '../../testing/changeset'
import { isOpen } from '../changesets/changeset'
import { nothingToLand } from '../changesets/draft'
import type { Sequel } from '../changesets/succession'
import type { LandRequest } from '../land-request'
import { classify, type Known } from './classify'

type Work = Parameters<typeof classify>[2]

const changes = [{ path: 'a.txt', content: 'one' }]
const NOTHING: Known = { askedHash: 'asked', open: [], hasWorktree: false, isReplay: false }
const same: Sequel = { ...is('queued'), isWholeTake: false, isOfTask: true }
const other: Sequel = { ...same, parts: [partWith('two')] }
const rebased: Sequel = { ...same, parts: [partWith('one', { base: 'newer' })] }
const elsewhere: Sequel = { ...other, files: ['b.txt'] }
const empty = nothingToLand('nothing differs')
const askedOtherwise = { askedHash: 'otherwise' }
const taken = is('landed', { source: 'worktree' })

/** As intake asks: the files are read only if they decide. */
function meaningOf(request: LandRequest, facts: Partial<Known>, work: Work) {
  const known = { ...NOTHING, ...facts }
  const first = classify(request, known)
  return first.kind === 'unread' ? { ...classify(request, known, work), first } : { ...first, first }
}

test.each<[string, LandRequest, Partial<Known>, Work, string]>([
  ['a first call', { changes }, {}, same, 'new'],
  ['changes and paths', { changes, paths: ['a.txt'] }, {}, same, 'invalid_arguments'],
  ['nothing at all', {}, {}, empty, 'nothing_to_land'],
  ['an open id', {}, { byId: is('conflict') }, empty, 'retry'],
  ['a closed id', {}, { byId: is('discarded') }, empty, 'repeat'],
  ['an id with other changes', { changes }, { byId: is('stopped'), ...askedOtherwise }, other, 'invalid_arguments'],
  ['a request id alone', {}, { byRequestId: is('failed') }, empty, 'retry'],
  ['a landed request id', { changes }, { byRequestId: is('landed') }, same, 'repeat'],
  ['a reverted request id', { changes }, { byRequestId: is('reverted') }, same, 'repeat'],
  [
    'a landed request id, changed',
    { changes },
    { byRequestId: is('landed'), ...askedOtherwise },
    other,
    'request_id_reused',
  ],
  ['a discarded request id', { changes }, { byRequestId: is('discarded') }, same, 'new'],
  ['a landed request id, clean worktree', {}, { byRequestId: taken }, empty, 'repeat'],
  ['a landed request id, edited worktree', {}, { byRequestId: taken }, other, 'request_id_reused'],
  ['the latest call', { changes }, { latest: is('landed') }, other, 'repeat'],
  ['the latest call, reworded', { changes, message: 'More' }, { latest: is('landed') }, same, 'new'],
  ['the latest call, reverted', { changes }, { latest: is('reverted') }, same, 'new'],
  ['the latest call, clean worktree', {}, { latest: taken }, empty, 'repeat'],
  ['the latest call, edited worktree', {}, { latest: taken }, other, 'new'],
  ['the call of a stop', { changes }, { open: [is('stopped')] }, rebased, 'retry'],
  ['the work of a stop', { changes }, { open: [is('stopped')], ...askedOtherwise }, rebased, 'retry'],
  ['the work of a conflict', { changes }, { open: [is('conflict')] }, same, 'retry'],
  ['the work of a conflict, on a newer base', { changes }, { open: [is('conflict')] }, rebased, 'replacement'],
  ['work that landed while it was read', {}, { open: [is('landed')] }, same, 'repeat'],
  ['work that was discarded while it was read', {}, { open: [is('discarded')] }, same, 'new'],
  ['changed work after a stop', {}, { open: [is('stopped')] }, other, 'replacement'],
  ['the same in a replay', {}, { open: [is('stopped')], isReplay: true }, other, 'new'],
  ['other files after a stop', {}, { open: [is('stopped')] }, elsewhere, 'new'],
  ['changed work after a wait', {}, { open: [is('waiting')] }, other, 'replacement'],
  ['changed work beside a call with no answer yet', {}, { open: [is('queued')] }, other, 'new'],
])('%s', (_name, request, facts, work, expected) => {
  const meaning = meaningOf(request, facts, work)
  const isReplacement = meaning.kind === 'new' && meaning.replaces.length > 0
  expect(meaning.kind === 'error' ? meaning.failure.code : isReplacement ? 'replacement' : meaning.kind).toBe(expected)
})

test('an id or a landed request id never brings new work, and only what is open is retried or replaced', () => {
  const stored = fc
    .tuple(fc.constantFrom(...changesetStatusSchema.options), fc.constantFrom('asked', 'otherwise'), fc.boolean())
    .map(([status, askedHash, isTaken]) => is(status, { askedHash, source: isTaken ? 'worktree' : 'arguments' }))
  const facts = fc.record(
    {
      byId: stored,
      byRequestId: stored,
      latest: stored,
      open: fc.array(stored, { maxLength: 3 }),
      hasWorktree: fc.boolean(),
    },
    { requiredKeys: [] },
  )
  const requests = fc.constantFrom<LandRequest>({}, { changes }, { paths: ['a.txt'] }, { changes, message: 'More' })
  const works = fc.constantFrom<Work>(same, other, rebased, elsewhere, empty)
  const property = fc.property(requests, facts, works, (request, known, work) => {
    const meaning = meaningOf(request, known, work)
    if (meaning.kind === 'new') {
      expect([known.byId, known.byRequestId?.outcome.status === 'landed']).toEqual([undefined, false])
      expect(meaning.first).toEqual({ kind: 'unread', toCompare: false })
      expect(meaning.replaces.every(isOpen)).toBe(true)
    } else if (meaning.kind !== 'error') expect(isOpen(meaning.of)).toBe(meaning.kind === 'retry')
  })
  fc.assert(property, { seed: 14, numRuns: 500 })
})
