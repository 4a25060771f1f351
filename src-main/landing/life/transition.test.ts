import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changesetStatusSchema } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { changesetThatIs, partWith } from '../../testing/changeset'
import { type Changeset, changesetSchema, isOpen } from '../changesets/changeset'
import { type LifeEvent, transition } from './transition'

const publish = (...projects: string[]): LifeEvent => ({
  type: 'published',
  landed: new Map(projects.map((project) => [project, { from: 'base', commits: [`in ${project}`], rebased: false }])),
})
const content = { source: 'arguments' as const, message: 'Mend', parts: [partWith('two')], files: ['a.txt'], sent: [] }
const EVENTS = {
  stop: { type: 'set_back', setback: { status: 'stopped', stopped_by: [] } },
  force: { type: 'forced', by: 'ada' },
  resolve: { type: 'resolved', revision: 1, content },
  publish: publish('.'),
  discard: { type: 'discarded', by: 'ada' },
  reject: { type: 'rejected', by: 'bo' },
  supersede: { type: 'superseded', by: 'ada' },
  revert: { type: 'reverted', by: 'operator' },
} satisfies Record<string, LifeEvent>
const inTwoProjects = changesetThatIs('queued', { parts: [partWith('one'), partWith('one', { project: 'lib' })] })

function after(changeset: Changeset, ...events: LifeEvent[]): Changeset {
  const next = (last: Changeset, event: LifeEvent) => {
    const result = transition({ changeset: last, mayBeOnBranch: false }, event)
    if (result instanceof Failure) throw result
    return result
  }
  return events.reduce(next, changeset)
}

/** For each of EVENTS the next status, "=" if nothing changes, or "-" if the event is refused. */
function rowOf(changeset: Changeset, mayBeOnBranch = false): string {
  const results = Object.values(EVENTS).map((event) => transition({ changeset, mayBeOnBranch }, event))
  return results
    .map((next) => (next instanceof Failure ? '-' : next === changeset ? '=' : next.outcome.status))
    .join(' ')
}

const OPEN = 'stopped = queued landed discarded rejected superseded -'
const TABLE = {
  queued: OPEN,
  waiting: OPEN,
  conflict: OPEN,
  failed_checks: OPEN,
  failed: OPEN,
  stopped: 'stopped queued queued landed discarded rejected superseded -',
  landed: '- = = = - - - reverted',
  reverted: '- = - = - - - =',
  discarded: '- = - landed = - - -',
  rejected: '- = - landed - = - -',
  superseded: '- = - landed - - = -',
}

test.each(changesetStatusSchema.options)('each event for a changeset that is %s', (status) => {
  expect(rowOf(changesetThatIs(status))).toBe(TABLE[status])
})

test('a changeset that may be on its branch is neither ended nor given other content', () => {
  expect(rowOf(changesetThatIs('failed'), true)).toBe('stopped = - landed - - - -')
})

test('a resolution counts only for the revision that it was made from', () => {
  const resolved = after(changesetThatIs('conflict'), EVENTS.resolve)
  expect(resolved).toMatchObject({ revision: 2, message: 'Mend' })
  expect(() => after(resolved, EVENTS.resolve)).toThrow('It changed meanwhile.')
})

test('the same setback again changes nothing, and what to watch is not stored', () => {
  const held: LifeEvent = { type: 'set_back', setback: { status: 'waiting', waiting_for: 'checkout', watch: ['a'] } }
  const waiting = after(changesetThatIs('queued'), held)
  expect(waiting.outcome).toEqual({ status: 'waiting', waiting_for: 'checkout' })
  expect(after(waiting, held)).toBe(waiting)
})

test('a changeset in two projects has landed only in both, and in between it says what is missing', () => {
  const half = after(inTwoProjects, publish('lib'))
  expect(half.outcome.status).toBe('queued')
  expect(after(half, EVENTS.stop).outcome.reason).toBe(
    'It was interrupted after landing in lib, and is still missing in ..',
  )
  expect(() => after(half, EVENTS.supersede)).toThrow('A part of it has landed.')
  expect(after(half, publish('.')).outcome.commits?.map(({ commit }) => commit)).toEqual(['in .', 'in lib'])
})

test('no row of events changes a record in place, opens a closed changeset or takes a land back', () => {
  const step = fc.tuple(fc.constantFrom<LifeEvent>(...Object.values(EVENTS), publish('lib')), fc.boolean())
  const holds = (steps: [LifeEvent, boolean][]) => {
    let changeset = inTwoProjects
    for (const [event, mayBeOnBranch] of steps) {
      const copy = structuredClone(changeset)
      const next = transition({ changeset, mayBeOnBranch }, event)
      expect(changeset).toEqual(copy)
      if (next instanceof Failure) continue
      expect(changesetSchema.parse(next)).toEqual(next)
      if (!isOpen(changeset)) expect(isOpen(next)).toBe(false)
      if (changeset.outcome.status === 'landed') expect(['landed', 'reverted']).toContain(next.outcome.status)
      if (next.outcome.status === 'landed') expect(next.parts.every((part) => part.landed)).toBe(true)
      changeset = next
    }
  }
  fc.assert(fc.property(fc.array(step, { maxLength: 12 }), holds), { seed: 14 })
})
