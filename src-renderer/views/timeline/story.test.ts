import { expect, test } from 'vitest'
import { readEvent } from '@shared/event-kinds'
import { CHECKOUT, HOST } from '@shared/events'
import { storyOf } from './story'

test("the operator's own edits are not told as an agent's session", () => {
  const data = { session: 'ses_1', agent: CHECKOUT, title: '', paths: [], claims: [], changed: ['a.ts', 'b.ts'] }
  const told = (kind) => storyOf(readEvent({ seq: 1, at: 1, actor: HOST, kind, data }))
  expect(['session.started', 'edits.changed', 'session.ended'].map(told)).toEqual([
    'Your checkout has uncommitted edits to a.ts and 1 more',
    'You edited files in your checkout',
    'Your checkout has no more uncommitted edits',
  ])
})
