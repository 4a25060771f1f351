import type { Attention } from '@shared/attention'
import { BY_HOST, type Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { Upkeep } from '../../base/async/upkeep'
import type { Foundation } from '../../coordination/foundation'
import type { Answering } from './answering'
import type { Marks } from './marks'
import type { Notifier } from './notifier'
import { byUrgency, type Survey } from './survey'

// With no event and no call, only the clock changes the list, as at midnight.
const LOOK_ANYWAY_MS = 30_000

interface ListParts extends Foundation<'events' | 'log' | 'calls'> {
  survey: Survey
  marks: Marks
  notifier: Notifier
  answering: Answering
}

/** The one list of what needs the operator. It announces each item once, and only if it lasts from one look to the next. */
export class AttentionList {
  /** Fires when the list has changed, or has `fresh` items to announce. */
  readonly changed = new Signal<{ count: number; fresh: Attention[] }>()
  readonly #notifying: Upkeep
  #items: Attention[] = []
  /** They are announced, but the notify command has not had them yet. */
  #untold: Attention[] = []
  #isStale = true
  #lookedAt = 0

  constructor(private readonly parts: ListParts) {
    this.#notifying = new Upkeep(parts.log, 'The operator could not be notified.', async () => {
      await parts.notifier.tell(this.#untold.filter(({ key }) => !parts.marks.of(key)))
      this.#isStale = true
    })
    parts.events.appended.listen(() => (this.#isStale = true))
    parts.calls.changed.listen(() => (this.#isStale = true))
  }

  get count(): number {
    return this.#items.length
  }

  /** Most pressing first. */
  async list(): Promise<Attention[]> {
    return this.#shown(await this.#found())
  }

  /** Keys that are not on the list are passed over: their items may have been settled a moment ago. */
  async dismiss(keys: readonly string[], cause: Cause): Promise<void> {
    const { marks, answering, events } = this.parts
    const items = (await this.list()).filter(({ key }) => keys.includes(key))
    const lasting = items.find(({ dismissible }) => !dismissible)
    if (lasting) throw new Failure('not_dismissible', `This must be settled, and cannot be dismissed: ${lasting.text}`)
    for (const { question } of items) if (question !== undefined) answering.decline(question, cause)
    marks.set(
      items.map(({ key }) => key),
      'dismissed',
    )
    events.append(cause, 'attention.changed', {})
  }

  /** Call about once a second. */
  async look(): Promise<void> {
    const { marks, events, calls } = this.parts
    const now = Date.now()
    if (!this.#isStale && calls.liveCount === 0 && Math.abs(now - this.#lookedAt) < LOOK_ANYWAY_MS) return
    this.#isStale = false
    this.#lookedAt = now
    const found = await this.#found()
    marks.keep(keysOf(found), now)
    const [before, announced] = [this.#items, keysOf(this.#untold)]
    this.#items = this.#shown(found)
    this.#untold = this.#untoldAmong(keysOf(before))
    const fresh = this.#untold.filter(({ key }) => !announced.has(key))
    const isChanged = wordsOf(before) !== wordsOf(this.#items)
    if (isChanged) events.append(BY_HOST, 'attention.changed', {})
    if (isChanged || fresh.length > 0) this.changed.emit({ count: this.count, fresh })
    if (this.#untold.length > 0) void this.#notifying.run()
  }

  close(): Promise<void> {
    return this.#notifying.close()
  }

  async #found(): Promise<Attention[]> {
    const { survey, notifier } = this.parts
    return [...(await survey.items()), ...(notifier.failure ? [notifier.failure] : [])]
  }

  #shown(found: readonly Attention[]): Attention[] {
    return found.filter(({ key }) => this.parts.marks.of(key) !== 'dismissed').sort(byUrgency)
  }

  /** An agent's proposals are one plan, and only its first is announced. */
  #untoldAmong(lasting: ReadonlySet<string>): Attention[] {
    const { marks } = this.parts
    const firstOf = new Map(this.#items.filter(({ kind }) => kind === 'proposed').map((item) => [item.agent, item]))
    const untold = this.#items.filter(({ key }) => lasting.has(key) && !marks.of(key))
    const silent = untold.filter((item) => item.kind === 'proposed' && firstOf.get(item.agent) !== item)
    if (silent.length > 0) marks.set([...keysOf(silent)], 'told')
    return untold.filter(({ key }) => !marks.of(key))
  }
}

function keysOf(items: readonly Attention[]): Set<string> {
  return new Set(items.map(({ key }) => key))
}

function wordsOf(items: readonly Attention[]): string {
  return JSON.stringify(items.map(({ key, text }) => [key, text]))
}
