import { expect, test } from 'vitest'
import { operatorApi } from '.'
import { cuesOf } from './method'

const data = { changeset: 'c1', session: 's1', agent: 'dee' }

test.each([
  ['changesets.get', { changeset: 'c1' }, 'changeset.landed', true],
  ['changesets.get', { changeset: 'c2' }, 'changeset.landed', false],
  ['sessions.diff', { session: 's1' }, 'edits.changed', true],
  ['sessions.diff', { session: 's2' }, 'edits.changed', false],
  ['sessions.diff', {}, 'edits.changed', false],
  ['changesets.list', {}, 'changeset.stopped', true],
  ['changesets.list', {}, 'session.started', false],
  ['changesets.list', { agent: 'dee' }, 'changeset.stopped', true],
  ['changesets.list', { agent: 'dee' }, 'message.sent', false],
  ['changesets.list', { agent: 'eli' }, 'changeset.stopped', false],
] as const)('%s of %j after %s is stale: %s', (method, input, kind, stale) => {
  const given = cuesOf({ seq: 1, at: 0, actor: 'dee', kind, data })
  expect(operatorApi[method].cuesFor(input).some((cue) => given.includes(cue))).toBe(stale)
})
