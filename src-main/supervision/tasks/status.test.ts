import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changesetStatusSchema } from '@shared/changesets'
import { hasEnded, taskStatusSchema } from '@shared/tasks'
import { actionsOf, type Facts, statusOf } from './status'

const oneOf = fc.constantFrom
const rarely = (value) => fc.oneof({ weight: 6, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value })
const few = (item) => fc.array(item, { maxLength: 2 })

const changeset = fc
  .record({ status: oneOf(...changesetStatusSchema.options), wait: oneOf('checks', 'review'), updated_at: oneOf(1, 3) })
  .map(({ status, wait, updated_at }) => {
    const about = { changeset: 'cs_1', agent: 'ada', message: 'Round', target_ref: 'main', files_changed: ['a'] }
    return { ...about, status, updated_at, waiting_for: status === 'waiting' ? wait : undefined }
  })

const anyFacts = fc.record({
  turn: rarely(oneOf('proposed', 'wanted')),
  before: few(fc.record({ task: oneOf('task_1'), title: oneOf('First'), status: oneOf(...taskStatusSchema.options) })),
  cancelledAt: rarely(oneOf(2)),
  holds: rarely(oneOf([{ need: 'question', why: 'Which currency?' }])).map((holds) => holds ?? []),
  launch: fc.option(
    fc.record({
      state: oneOf('queued', 'starting', 'working', 'waiting', 'idle', 'exited', 'exited', 'exited', 'exited'),
      evidence: oneOf('Seen'),
      outcome: oneOf('succeeded', 'failed', 'stopped'),
      need: rarely(oneOf('permission', 'api_error')),
    }),
    { nil: undefined },
  ),
  sessions: few(
    fc.record({
      agent: oneOf('ada'),
      state: oneOf('attended', 'unattended', 'saving', 'ended', 'ended'),
      unlanded: oneOf([], [], ['a']),
    }),
  ),
  changesets: few(changeset),
}) as fc.Arbitrary<Facts>

const CASES = fc.sample(anyFacts, { numRuns: 4000, seed: 16 }).map((facts) => ({ ...facts, ...statusOf(facts) }))
type Case = (typeof CASES)[number]

const sent = ({ changesets }: Case, ...statuses: string[]) => changesets.some(({ status }) => statuses.includes(status))
const isLeftOver = (one: Case) =>
  one.sessions.some(({ unlanded }) => unlanded.length > 0) ||
  sent(one, 'stopped', 'conflict', 'failed_checks', 'failed')
const isUnderWay = (one: Case) =>
  one.sessions.some(({ state }) => state === 'attended' || state === 'saving') || sent(one, 'queued', 'waiting')
const isAwaiting = ({ turn, before }: Case) => turn === 'wanted' && before.some(({ status }) => status !== 'landed')

const MEANINGS: Record<string, (one: Case) => boolean> = {
  proposed: ({ turn }) => turn === 'proposed',
  blocked: (one) =>
    isAwaiting(one) &&
    'stuck_behind' in one === one.before.some(({ status }) => status !== 'landed' && hasEnded(status)),
  queued: (one) => !isAwaiting(one) && (one.turn === 'wanted' || one.launch?.state === 'queued'),
  working: (one) => isUnderWay(one) || one.launch?.state === 'starting',
  needs_you: ({ need }) => need !== undefined,
  waiting: (one) => sent(one, 'queued', 'waiting'),
  landed: (one) => sent(one, 'landed') && !isLeftOver(one) && !isUnderWay(one),
  unlanded: (one) => isLeftOver(one) && !isUnderWay(one) && actionsOf(one, 'unlanded').includes('land'),
  failed: (one) => !isLeftOver(one) && !isUnderWay(one) && !sent(one, 'landed'),
  no_change: (one) =>
    !isLeftOver(one) &&
    !isUnderWay(one) &&
    !sent(one, 'landed') &&
    (one.launch?.state !== 'exited' || one.launch.outcome === 'succeeded'),
  cancelled: (one) => one.cancelledAt !== undefined || !isLeftOver(one),
}

test.each(taskStatusSchema.options)('a task is %s only when that is true, and says why', (status) => {
  const cases = CASES.filter((one) => one.status === status)
  expect(cases.length).toBeGreaterThan(10)
  expect(cases.find((one) => !MEANINGS[status](one))).toBeUndefined()
  expect(cases.find(({ why }) => !/\S[.?!]$/.test(why))).toBeUndefined()
})

test('a task that was not cancelled never ends while an agent is still to come', () => {
  const due = CASES.filter(({ turn, cancelledAt }) => turn && cancelledAt === undefined)
  expect(due.find(({ status }) => hasEnded(status))).toBeUndefined()
})
