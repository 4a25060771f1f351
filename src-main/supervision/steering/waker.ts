import { deferred, within } from '../../base/async/waits'
import type { Waking } from '../programs/adapter'
import type { News } from './agent-work'

// A program starts its waiting hook as its turn ends, or after a pause between two polls.
const WAITER_ARRIVES_MS = 5000
// The slowest way that was measured, a second run of Codex, took nine seconds on a busy machine.
const WAKES_WITHIN_MS = 45_000

export interface WakerParts {
  /** Runs the agent's program once more. Resolves with what went wrong, if anything did. */
  runProgram(args: string[]): Promise<string | undefined>
  /** Resolves with false if the program runs in a terminal that is not the host's. */
  paste(text: string): Promise<boolean>
  note(text: string): void
}

/** Gives an idle program a text, in its own way, and by a paste where that fails. */
export class Waker {
  readonly #parts: WakerParts
  #waiter: ((text?: string) => void) | undefined
  #pending: { news: News; isSent: boolean; settle(woke: boolean): void } | undefined
  #missingSince: number | undefined

  constructor(parts: WakerParts) {
    this.#parts = parts
  }

  /** A wake was sent, and its turn has not begun. */
  get isWaking(): boolean {
    return this.#pending !== undefined
  }

  /** False for a short while, when the hook that a wake needs may still be on its way. */
  isReady({ by }: Waking, now: number): boolean {
    if (by !== 'hook' || this.#waiter) return true
    return now - (this.#missingSince ??= now) >= WAITER_ARRIVES_MS
  }

  /** Keeps the program's hook waiting. Resolves with the text to wake it with, or with nothing if it is let go. */
  async hold(signal: AbortSignal): Promise<string | undefined> {
    const { promise, resolve } = deferred<string | undefined>()
    this.#waiter?.()
    this.#waiter = resolve
    this.#missingSince = undefined
    const text = await within(promise, undefined, signal)
    if (this.#waiter === resolve) this.#waiter = undefined
    return text
  }

  /** The program is at work. Only this shows that a wake has reached the model. */
  turnBegan(): void {
    const pending = this.#pending
    this.#pending = this.#missingSince = undefined
    pending?.settle(true)
    if (pending?.isSent) pending.news.shown()
  }

  /** Resolves with whether a turn began. */
  async wake(news: News, waking: Waking, conversation: string | undefined): Promise<boolean> {
    const { promise: woke, resolve: settle } = deferred<boolean>()
    const pending = (this.#pending = { news, settle, isSent: waking.by !== 'command' })
    try {
      if (waking.by !== 'paste') {
        const problem = await this.#send(news.text, waking, conversation)
        // A turn that began while the command ran may be a person's. It has the text only if the command succeeded.
        if (problem === undefined && !pending.isSent && !this.isWaking && (await woke)) news.shown()
        pending.isSent = true
        if (problem === undefined) await within(woke, WAKES_WITHIN_MS)
        if (!this.isWaking) return await woke
        this.#parts.note(
          `Its program's own way of waking failed (${problem ?? 'no turn began'}), which leaves a paste.`,
        )
      }
      return (await this.#parts.paste(news.text)) && (await within(woke, WAKES_WITHIN_MS)) === true
    } finally {
      this.#pending = undefined
    }
  }

  close(): void {
    this.#waiter?.()
    this.#pending?.settle(false)
    this.#pending = undefined
  }

  async #send(text: string, waking: Waking, conversation: string | undefined): Promise<string | undefined> {
    if (waking.by !== 'command') {
      this.#waiter?.(text)
      return this.#waiter ? undefined : 'its hook was not waiting'
    }
    if (conversation === undefined) return 'its conversation is not known'
    return this.#parts.runProgram(waking.args(conversation, text))
  }
}
