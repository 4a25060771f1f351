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
  }
  await new Typist(keyboard, () => false).submit(text)
  expect(typed).toEqual([['\r', echo]])
})
