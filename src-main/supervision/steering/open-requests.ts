import type { Cause } from '@shared/events'
import type { Permission } from '@shared/steering'
import type { AgentEvent } from '../programs/vocabulary'
import type { Permissions, Request, Verdict } from './permissions'
import { identityOf } from './tool-use'

type Asked = Extract<AgentEvent, { kind: 'permission_asked' }>

// A screen may be caught in the middle of a redraw.
const LOOKS_UNTIL_GONE = 2

interface Open {
  asked: Asked
  /** Missing when a rule has allowed it. */
  request?: Request
  /** For a request that is answered by keys: what to type once its dialog shows. */
  verdict?: Verdict
  /** The looks since its dialog was last on the screen. */
  missed?: number
}

/** One agent's requests for permission. Each may be answered by the operator or at the dialog, whichever is first. */
export class OpenRequests {
  readonly #permissions: Permissions
  readonly #open = new Set<Open>()

  constructor(permissions: Permissions) {
    this.#permissions = permissions
  }

  get oldest(): Permission | undefined {
    return [...this.#open].find(({ verdict }) => !verdict)?.request?.view
  }

  get isEmpty(): boolean {
    return this.#open.size === 0
  }

  /** Nothing if the agent has too many already. */
  add(asked: Asked, agent: string, launch: string | undefined, cause: Cause): Request | undefined {
    this.#makeWayFor(asked)
    const request = this.#permissions.ask(agent, launch, asked.tool, cause)
    if (!request) return undefined
    const open: Open = { asked, request }
    this.#open.add(open)
    void request.verdict.then((verdict) => {
      if (verdict && asked.keys) open.verdict = verdict
      else this.#open.delete(open)
    })
    return request
  }

  /** For a request that a rule allows, and that only keys can answer. */
  addAllowed(asked: Asked): void {
    this.#makeWayFor(asked)
    this.#open.add({ asked, verdict: { kind: 'permit' } })
  }

  /** Closes the requests that an event shows to be over. */
  hear(event: AgentEvent): void {
    if (event.kind === 'permission_settled') this.#close(({ asked }) => asked.id === event.id)
    if (event.kind === 'after_tool') this.#close(({ asked }) => identityOf(asked.tool) === identityOf(event.tool))
    if (['turn_ended', 'turn_failed', 'interrupted'].includes(event.kind)) this.closeAll()
  }

  /** Closes the requests whose dialog has gone, and hands out the keys that are due at a dialog that shows. */
  look(hasDialog: boolean, hasSettled: boolean): { keys: string; verdict: Verdict } | undefined {
    for (const open of this.#open) open.missed = hasDialog ? 0 : open.missed === undefined ? undefined : open.missed + 1
    this.#close(({ missed = 0 }) => missed >= LOOKS_UNTIL_GONE)
    const due = hasSettled ? [...this.#open].find(({ verdict }) => verdict) : undefined
    if (!due?.asked.keys || !due.verdict) return undefined
    this.#open.delete(due)
    const { allow, deny } = due.asked.keys
    return { keys: due.verdict.kind === 'permit' ? allow : deny, verdict: due.verdict }
  }

  closeAll(): void {
    this.#close(() => true)
  }

  /** Keys answer whichever dialog shows, so a verdict on an earlier request must never be typed at a later one. */
  #makeWayFor({ keys }: Asked): void {
    if (keys) this.closeAll()
  }

  #close(isOver: (open: Open) => boolean): void {
    for (const open of this.#open) if (isOver(open) && this.#open.delete(open)) open.request?.close()
  }
}
