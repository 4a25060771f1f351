// The answers that a person has to give at each program's dialogs. No other part of the rig types by itself.
import { setTimeout as delay } from 'node:timers/promises'
import type { Agent } from './agent'
import type { Program } from './homes'

const LOOK_EVERY_MS = 300
const ENTER = '\r'
const DOWN = '\x1b[B'

const DIALOGS: Record<Program, [shown: RegExp, keys: string][]> = {
  claude: [
    [/❯ No, exit/, DOWN],
    [/❯ (1\. )?Yes/, ENTER],
  ],
  codex: [[/› 1\. Yes, proceed/, ENTER]],
  gemini: [[/● 1\. (Allow once)/, ENTER]],
  opencode: [[/Permission required/, ENTER]],
}

/** Says yes at each dialog while `work` is under way. */
export async function answeringDialogs<T>(agent: Agent, work: () => Promise<T>) {
  const done = work()
  const isDone = done.then(
    () => true,
    () => true,
  )
  let before = ''
  while (!(await Promise.race([isDone, delay(LOOK_EVERY_MS, false)]))) {
    const screen = await agent.screen()
    // A dialog that is seen twice is ready for keys, and is not the one that was just answered.
    const dialog = DIALOGS[agent.program].find(([shown]) => shown.test(screen) && shown.test(before))
    if (dialog) await agent.type(dialog[1])
    before = dialog ? '' : screen
  }
  return done
}
