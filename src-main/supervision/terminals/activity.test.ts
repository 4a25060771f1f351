import { expect, test } from 'vitest'
import { ActivityWatch } from './activity'
import { questionOn } from './question'

test.each([
  [['Overwrite it? [y/N]'], 'Overwrite it? [y/N]'],
  [['Enter passphrase for key:'], 'Enter passphrase for key:'],
  [['│ Do you want to proceed? │', '│ ❯ 1. Yes │', '│   2. No  │', '╰──────────╯'], 'Do you want to proceed?'],
  [['Signed in.', 'Press Enter to continue'], 'Press Enter to continue'],
  [['Enter the port number: '], 'Enter the port number:'],
  [['Enter the port number:'], 'Enter the port number:'],
  [['Port [8080]: '], 'Port [8080]:'],
  [['Which branch? (main) '], 'Which branch? (main)'],
  [['Which database shall I use?', '> '], 'Which database shall I use?'],
  [['Your name:', '', '❯'], 'Your name:'],
  [['All done.', '> '], undefined],
  [['> '], undefined],
  [['Results:'], undefined],
  [['Compiling main.c: '], undefined],
  [['Is it cached?', 'Reading src/a.ts'], undefined],
  [['My plan:', '1. Read', '2. Write'], undefined],
  [[], undefined],
])('the screen %j asks %j', (lines, question) => {
  expect(questionOn(lines)).toBe(question)
})

test('it works while its screen changes or it has a call, and is idle otherwise', () => {
  const watch = new ActivityWatch(0)
  expect(watch.look(['one'], undefined, 1000)).toEqual({ state: 'working', evidence: 'Its screen changed', at: 1000 })
  expect(watch.look(['one'], undefined, 20_000)).toMatchObject({ state: 'idle', at: 1000 })
  const call = { tool: 'meta_build', started_at: 21_000 }
  expect(watch.look(['one'], call, 90_000)).toEqual({ state: 'working', evidence: 'Called meta_build', at: 21_000 })
})

test('a question waits only once it has stayed', () => {
  const watch = new ActivityWatch(0)
  expect(watch.look(['Go on?'], undefined, 500).state).toBe('working')
  expect(watch.look(['Go on?'], undefined, 1500)).toEqual({ state: 'waiting', evidence: 'Asks “Go on?”', at: 500 })
  expect(watch.look(['Go on? yes', 'Going'], undefined, 2000).state).toBe('working')
})

test('a bell waits until somebody types, or the program goes on', () => {
  const [answered, wentOn] = [new ActivityWatch(0), new ActivityWatch(0)]
  for (const watch of [answered, wentOn]) {
    watch.alerted(undefined, 0)
    expect(watch.look([], undefined, 2000).state).toBe('waiting')
  }
  answered.typedInto()
  wentOn.look(['more'], undefined, 5000)
  for (const watch of [answered, wentOn]) expect(watch.look(['more'], undefined, 7000).state).toBe('working')
})

test('a question that is put with ask_operator waits for no keys, also once it has its answer', () => {
  const watch = new ActivityWatch(0)
  const lines = ['Which currency?']
  watch.look(lines, undefined, 0)
  expect(watch.look(lines, { tool: 'ask_operator', started_at: 100 }, 2000).state).toBe('working')
  expect(watch.look(lines, undefined, 4000).state).toBe('working')
})
