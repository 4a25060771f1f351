import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { ToolUse } from '../programs/vocabulary'
import { isLandingByItself, looseEndOf, MAX_FOR_SAME_STATE, MAX_NUDGES, Nudges, type Work } from './nudges'
import { isAmong, seenFrom } from './tool-use'
import { type Signs, statusOf, turnAfter, wakingAfter } from './turn'
import { Typist } from './typist'

type Changeset = Work['changesets'][number]
const sent = (status: Changeset['status'], waitingFor?: Changeset['waitingFor']) => [
  { id: 'cs_1', revision: 1, status, waitingFor },
]

test.each<[string, Work, RegExp | undefined, boolean]>([
  ['nothing', { edited: [], changesets: [] }, undefined, false],
  ['edits alone', { edited: ['a', 'b'], changesets: [] }, /2 files have not landed/, false],
  ['a queued changeset', { edited: ['a'], changesets: sent('queued') }, undefined, true],
  ['one at its gate', { edited: ['a'], changesets: sent('waiting', 'checks') }, undefined, true],
  ['one in review', { edited: ['a'], changesets: sent('waiting', 'review') }, undefined, false],
  ['one that the worktree is to follow', { edited: ['a'], changesets: sent('landed') }, undefined, false],
  ['a stopped one', { edited: [], changesets: sent('stopped') }, /cs_1 was stopped/, false],
  ['a conflict', { edited: ['a'], changesets: sent('conflict') }, /task_sync/, false],
  ['a failed gate', { edited: ['a'], changesets: sent('failed_checks') }, /failed its checks/, false],
  ['a failed land', { edited: ['a'], changesets: sent('failed') }, /could not land/, false],
])('a turn that ends with %s', (_, work, told, landsByItself) => {
  expect(looseEndOf(work)?.text).toEqual(told && expect.stringMatching(told))
  expect(isLandingByItself(work)).toBe(landsByItself)
})

test('whatever the order of states and news, nudges are bounded in all and for each state', () => {
  const reasons = fc.array(fc.constantFrom('a', 'b', 'c', undefined), { maxLength: 60, size: 'max' })
  fc.assert(
    fc.property(reasons, (all) => {
      const nudges = new Nudges()
      const given = all.filter((state) => nudges.take(state))
      expect(given.length).toBeLessThanOrEqual(MAX_NUDGES)
      expect(given.filter((state) => state === 'a').length).toBeLessThanOrEqual(MAX_FOR_SAME_STATE)
      expect(given.slice(0, 2)).toEqual(all.slice(0, 2))
    }),
    { seed: 15 },
  )
})

const turn = (phase: NonNullable<Signs['turn']>['phase'], at = 0) => ({ phase, evidence: phase, at })
const screen = (state: 'working' | 'waiting' | 'idle') => ({ state, evidence: 'screen', at: 0 })
const impasse = { need: 'unlanded', evidence: 'left over' } as const

test.each<[string, Signs, string, string?]>([
  ['a screen alone', { screen: screen('idle') }, 'idle'],
  ['a bell, with no events', { screen: screen('waiting') }, 'waiting', 'question'],
  ['a bell after the turn', { turn: turn('idle'), screen: screen('waiting') }, 'idle'],
  ['typing after the turn', { turn: turn('idle'), screen: screen('working') }, 'idle'],
  ['a fresh event and a still screen', { turn: turn('working', 55_000), screen: screen('idle') }, 'working'],
  ['an Escape that no event reported', { turn: turn('working'), screen: screen('idle') }, 'idle'],
  ['a long turn with no screen', { turn: turn('working') }, 'working'],
  ['a dialog after the turn', { turn: turn('idle'), dialog: 'Update?' }, 'waiting', 'question'],
  [
    'a permission and its dialog',
    { permission: { summary: 'Run', asked_at: 0 }, dialog: 'Run?' },
    'waiting',
    'permission',
  ],
  ['a limit and its dialog', { turn: turn('usage_limit'), dialog: 'Retry?' }, 'waiting', 'usage_limit'],
  ['an impasse', { turn: turn('idle'), impasse }, 'waiting', 'unlanded'],
])('the state for %s', (_, signs, state, need) => {
  const status = statusOf(signs, 60_000)
  expect([status?.state, status?.need]).toEqual([state, need])
})

test.each([
  ['npm test', true],
  ['npm test -- --watch=false', true],
  ['npm testing', false],
  ['npm test && rm notes', false],
  ['npm test $(rm notes)', false],
  ['npm test \nrm notes', false],
  ['npm test > notes', false],
])('whether "npm test" allows %j', (command, allowed) => {
  expect(isAmong(['npm test'], { kind: 'command', name: 'Bash', command })).toBe(allowed)
})

test('only paths inside the worktree are shortened', () => {
  const tool: ToolUse = { kind: 'edit', name: 'Edit', paths: ['/w/a', 'b', '/w/../c', '/w2/d'] }
  expect(seenFrom('/w', tool)).toMatchObject({ paths: ['a', 'b', '/c', '/w2/d'] })
})

test("a dialog that opens after a paste holds its Enter back, and the paste's own lines do not", async () => {
  const keys: string[] = []
  let lines: string[] = []
  const paste = (text: string) => void (keys.push(text), (lines = [`> ${text}`, 'Delete it?']))
  const keyboard = { paste, type: (key: string) => void keys.push(key), lines: () => lines, input: () => [] }
  const typist = new Typist(keyboard, (shown) => shown.some((line) => line.endsWith('?')))
  expect(await typist.submit('Is it safe?')).toBe(true)
  expect(keys).toEqual(['Is it safe?'])
  lines.pop()
  await typist.send()
  expect([keys, typist.isBusy]).toEqual([['Is it safe?', '\r'], false])
})

test.each([
  [{ kind: 'turn_ended' }, 'command'],
  [{ kind: 'interrupted' }, 'paste'],
  [{ kind: 'turn_failed', cause: 'api_error', text: 'No.' }, 'paste'],
] as const)('after %j, a program with a queue is woken by a %s', (event, by) => {
  expect(wakingAfter(turnAfter(event, 0), { by: 'command', args: () => [] }).by).toBe(by)
  expect(wakingAfter(turnAfter(event, 0), { by: 'hook' }).by).toBe('hook')
})
