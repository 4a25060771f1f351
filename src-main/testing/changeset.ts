import type { ChangesetStatus } from '@shared/changesets'
import type { Changeset, Part } from '../landing/changesets/changeset'
import { workHashOf } from '../landing/changesets/draft'

/** A part that sets one file, with no repository behind it. */
export function partWith(blob: string, more: Partial<Part> = {}): Part {
  const steps = [{ message: 'Edit', changes: [{ path: 'a.txt', mode: '100644', blob }] }]
  return { project: '.', ref: 'refs/heads/main', base: 'base', overrides: [], steps, ...more }
}

/** A record for the tests of pure rules. */
export function changesetThatIs(status: ChangesetStatus, more: Partial<Changeset> = {}): Changeset {
  const { parts = [partWith('one')] } = more
  const content = { source: 'arguments' as const, message: 'Edit', parts, files: ['a.txt'], sent: [] }
  const hashes = { askedHash: 'asked', workHash: workHashOf({ parts }) }
  const about = { id: 'cs', agent: 'ada', session: 'ses', revision: 1, done: true, createdAt: 0, updatedAt: 0 }
  return { ...about, ...content, ...hashes, outcome: { status }, ...more }
}
