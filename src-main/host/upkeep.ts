import { setTimeout as sleep } from 'node:timers/promises'
import { trimJournal } from '../base/calls/journal-trim'
import type { Core } from './core'
import type { Part } from './part'

// At the highest rates measured, the journal grows by a tenth of its limit in this time.
const EVERY_MS = 20_000

/** Keeps the state folder within its bounds, in the background. */
export function wireUpkeep({ calls, events, agents, log }: Core): Part {
  const closing = new AbortController()
  const { signal } = closing
  let running: Promise<void> | undefined

  async function run(): Promise<void> {
    while (await sleep(EVERY_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        await trimJournal(calls.journal, signal)
        await events.trim(signal)
        agents.tidy()
      } catch (error) {
        log.error('The state could not be trimmed. It will be tried again.', error)
      }
    }
  }

  return {
    start: () => void (running = run()),
    async close() {
      closing.abort()
      await running
      agents.tidy()
    },
  }
}
