import { type ClientFrame, clientFrameSchema, type HostFrame } from '@shared/api/frames'
import { Failure } from '@shared/failure'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import type { Dispatcher } from './dispatcher'

// A window has a few dozen open; cancelling a selection sends one for each call.
const MAX_OPEN_PER_LINK = 10_000

/** Whatever carries frames to one client. */
interface Carrier {
  frame(frame: HostFrame): void
  closed(): void
  congested?(): boolean
}

/** The host's end of one link. */
interface ServedLink {
  send(frame: unknown): void
  close(): void
}

interface Open {
  controller: AbortController
  /** A command goes on when its client has gone. Only a `cancel` frame ends it. */
  outlastsLink: boolean
}

/** Every client of the operator API, over IPC or a WebSocket. */
export class OperatorLinks {
  readonly #links = new Map<Carrier, Map<number, Open>>()
  #stopping = false

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly log: Log,
  ) {}

  open(carrier: Carrier): ServedLink {
    this.#links.set(carrier, new Map())
    const close = (): void => {
      this.#abandon(carrier)
      this.#links.delete(carrier)
    }
    const send = (raw: unknown): void => {
      const frame = clientFrameSchema.safeParse(raw)
      if (frame.success) return this.#receive(carrier, frame.data)
      close()
      carrier.closed()
    }
    return { send, close }
  }

  /** Ends all queries and subscriptions and takes no more, because the store is about to close. */
  drain(): void {
    this.#stopping = true
    for (const carrier of this.#links.keys()) this.#abandon(carrier)
  }

  /** Tells the clients that the host has ended. */
  close(): void {
    const carriers = [...this.#links.keys()]
    this.#links.clear()
    for (const carrier of carriers) carrier.closed()
  }

  #abandon(carrier: Carrier): void {
    for (const open of this.#links.get(carrier)?.values() ?? []) if (!open.outlastsLink) open.controller.abort()
  }

  #receive(carrier: Carrier, frame: ClientFrame): void {
    const opened = this.#links.get(carrier)
    if (!opened) return
    const { id } = frame
    opened.get(id)?.controller.abort()
    opened.delete(id)
    if (frame.type === 'cancel') return

    const name = frame.type === 'request' ? frame.method : frame.topic
    const controller = new AbortController()
    const { signal } = controller
    const send = (answer: HostFrame): void => {
      if (signal.aborted || !this.#links.has(carrier)) return
      if (answer.type !== 'push') opened.delete(id)
      carrier.frame(answer)
    }
    const fail = (error: unknown): void => {
      if (!signal.aborted) send({ type: 'failure', id, error: explain(error, name, this.log) })
      if (frame.type === 'subscribe') controller.abort()
    }
    if (this.#stopping) return fail(new Failure('host_stopping', 'The host is shutting down.'))
    if (opened.size >= MAX_OPEN_PER_LINK)
      return fail(new Failure('busy', `Over ${MAX_OPEN_PER_LINK} requests are open.`))
    opened.set(id, { controller, outlastsLink: frame.type === 'request' && this.dispatcher.isCommand(name) })

    if (frame.type === 'request') {
      this.dispatcher
        .request(name, frame.input, signal)
        .then((data) => send({ type: 'response', id, data }))
        .catch(fail)
      return
    }
    try {
      const push = (data: unknown): void => send({ type: 'push', id, data })
      this.dispatcher.subscribe(name, frame.input, { push, signal, congested: () => carrier.congested?.() ?? false })
    } catch (error) {
      fail(error)
    }
  }
}
