import { Failure } from '../failure'
import { Signal } from '../signal'
import { hostFrameSchema, type Link, type OpenLink } from './frames'
import { operatorApi, operatorTopics } from './index'
import type { InputOf, MethodName, OutputOf, TopicDataOf, TopicInputOf, TopicName } from './index'

interface Parser<T> {
  parse(data: unknown): T
}

// Indexed by a type parameter, these keep each name together with its own type.
const methods: { [Name in MethodName]: { output: Parser<OutputOf<Name>> } } = operatorApi
const topics: { [Name in TopicName]: { data: Parser<TopicDataOf<Name>> } } = operatorTopics

interface Waiter {
  data(data: unknown): void
  fail(failure: Failure): void
}

function hostLost(): Failure {
  return new Failure('host_lost', 'The connection to the host was lost.')
}

/** The typed way to a host. It lasts as long as its link: after `lost`, make a new one. */
export class OperatorClient {
  readonly lost = new Signal()
  readonly #waiters = new Map<number, Waiter>()
  readonly #link: Link
  #lastId = 0
  #open = true

  constructor(open: OpenLink) {
    this.#link = open({ frame: (frame) => this.#receive(frame), closed: () => this.#lose() })
  }

  get connected(): boolean {
    return this.#open
  }

  /** Rejects with a `Failure`. */
  async request<Name extends MethodName>(
    method: Name,
    input: InputOf<Name>,
    signal?: AbortSignal,
  ): Promise<OutputOf<Name>> {
    signal?.throwIfAborted()
    if (!this.#open) throw hostLost()
    const id = ++this.#lastId
    const answer = new Promise((resolve, reject) => this.#waiters.set(id, { data: resolve, fail: reject }))
    const giveUp = (): void => this.#cancel(id)?.fail(new Failure('cancelled', `${method} was given up.`))
    signal?.addEventListener('abort', giveUp)
    this.#link.send({ type: 'request', id, method, input })
    try {
      return methods[method].output.parse(await answer)
    } finally {
      signal?.removeEventListener('abort', giveUp)
    }
  }

  /** Returns the function that ends the subscription. */
  subscribe<Name extends TopicName>(
    topic: Name,
    input: TopicInputOf<Name>,
    onData: (data: TopicDataOf<Name>) => void,
    onFailure: (failure: Failure) => void = () => {},
  ): () => void {
    const id = ++this.#lastId
    if (this.#open) {
      this.#waiters.set(id, { data: (data) => onData(topics[topic].data.parse(data)), fail: onFailure })
      this.#link.send({ type: 'subscribe', id, topic, input })
    } else onFailure(hostLost())
    return () => void this.#cancel(id)
  }

  close(): void {
    this.#link.close()
    this.#lose()
  }

  #cancel(id: number): Waiter | undefined {
    const waiter = this.#waiters.get(id)
    if (this.#waiters.delete(id)) this.#link.send({ type: 'cancel', id })
    return waiter
  }

  #receive(raw: unknown): void {
    const frame = hostFrameSchema.parse(raw)
    const waiter = this.#waiters.get(frame.id)
    if (frame.type !== 'push') this.#waiters.delete(frame.id)
    if (frame.type === 'failure') waiter?.fail(Failure.from(frame.error))
    else waiter?.data(frame.data)
  }

  #lose(): void {
    if (!this.#open) return
    this.#open = false
    const waiters = [...this.#waiters.values()]
    this.#waiters.clear()
    for (const waiter of waiters) waiter.fail(hostLost())
    this.lost.emit()
  }
}
