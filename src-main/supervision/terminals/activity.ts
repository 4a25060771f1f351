import type { Activity } from '@shared/terminals'
import { questionOn } from './question'

// A question counts as waiting for an answer only after it has stayed on screen this long.
const QUESTION_SETTLES_MS = 900
// Agents redraw a spinner or a timer every second while they think, so this much stillness means that they do not.
const IDLE_AFTER_MS = 10_000
// A program redraws a little after it rings. Changes later than this mean that it went on by itself.
const ALERT_REDRAW_MS = 3000

export interface LiveCall {
  tool: string
  started_at: number
}

/** Tells what a program is doing from what can be seen of it: its screen, its bell, and its agent's calls. */
export class ActivityWatch {
  #screen = ''
  #changedAt: number
  #question: { text: string; at: number } | undefined
  #alert: Activity | undefined

  constructor(now: number) {
    this.#changedAt = now
  }

  alerted(text: string | undefined, now: number): void {
    const evidence = text ? `Sent the notification “${text.slice(0, 160)}”` : 'Rang the bell'
    this.#alert = { state: 'waiting', evidence, at: now }
  }

  typedInto(): void {
    this.#alert = undefined
  }

  /** Call it about twice a second. `findQuestion` is for a program whose dialogs are known. */
  look(lines: readonly string[], call: LiveCall | undefined, now: number, findQuestion = questionOn): Activity {
    this.#note(lines, now, findQuestion)
    // A script that prints what it asks the operator does not wait for keys.
    if (call?.tool === 'ask_operator' && findQuestion === questionOn) this.#question = undefined
    if (this.#question && now - this.#question.at >= QUESTION_SETTLES_MS)
      return { state: 'waiting', evidence: `Asks “${this.#question.text}”`, at: this.#question.at }
    if (call) return { state: 'working', evidence: `Called ${call.tool}`, at: call.started_at }
    if (this.#alert && now - this.#changedAt >= QUESTION_SETTLES_MS) return this.#alert
    if (now - this.#changedAt >= IDLE_AFTER_MS)
      return { state: 'idle', evidence: 'No call runs, and its screen is still', at: this.#changedAt }
    return { state: 'working', evidence: this.#screen ? 'Its screen changed' : 'Started', at: this.#changedAt }
  }

  #note(lines: readonly string[], now: number, findQuestion: typeof questionOn): void {
    const screen = lines.join('\n')
    if (screen === this.#screen) return
    this.#screen = screen
    this.#changedAt = now
    if (this.#alert && now - this.#alert.at > ALERT_REDRAW_MS) this.#alert = undefined
    const text = findQuestion(lines)
    if (text !== this.#question?.text) this.#question = text === undefined ? undefined : { text, at: now }
  }
}
