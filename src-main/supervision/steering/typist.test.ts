import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Typist } from './typist'

test.each([
  ['See @a.txt now', '> See \\@a.txt now'],
  ['A long text', '> [Pasted Text: 12 lines]'],
])('the Enter for %j waits until a busy program shows the paste', async (text, echo) => {
  const lines: string[] = []
  const typed: string[][] = []
  const keyboard = {
    paste: () => void sleep(300).then(() => lines.push(echo)),
    type: (keys: string) => void typed.push([keys, ...lines]),
    lines: () => lines,
    input: () => [],
  }
  await new Typist(keyboard, () => false).submit(text)
  expect(typed).toEqual([['\r', echo]])
})

test('an Enter that left the text in the input is pressed again', async () => {
  let input: string[] = []
  let enters = 0
  const keyboard = {
    paste: (text: string) => void (input = [`> ${text}`]),
    type: () => void (input = ++enters === 1 ? [...input, ''] : ['> Type your message']),
    lines: () => input,
    input: () => input,
  }
  expect(await new Typist(keyboard, () => false).submit('Please land it')).toBe(false)
  expect(enters).toBe(2)
})
