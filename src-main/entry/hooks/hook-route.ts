import type { IncomingMessage, ServerResponse } from 'node:http'
import { isJsonObject, type JsonObject } from '@shared/calls'
import { messageOf } from '@shared/failure'
import type { Agents } from '../../base/agents/agents'
import type { Journal } from '../../base/calls/journal'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import type { Adapter } from '../../supervision/programs/adapter'
import { ADAPTERS } from '../../supervision/programs/adapters'
import type { HookRequest, HookResponse } from '../../supervision/steering/hook-request'
import { Bodies } from '../endpoint/body'
import { HttpError, refuse, type Refused } from '../endpoint/errors'
import { weigh } from '../endpoint/messages'
import { authenticate } from '../endpoint/sender'

export const HOOKS_PATH = '/hooks/'
/** start/hook/main.ts turns this status into its exit status 2. */
const COMPLAINT = 409

interface RouteParts {
  agents: Agents
  journal: Journal
  log: Log
  hear(request: HookRequest): Promise<HookResponse | undefined>
}

function targetOf(url: string): { adapter: Adapter; channel: string | undefined } {
  const [program, channel] = url.slice(HOOKS_PATH.length).split('/')
  const adapter = ADAPTERS.find(({ name }) => name === program)
  if (adapter) return { adapter, channel }
  throw new HttpError(
    404,
    `Post hooks to ${HOOKS_PATH}PROGRAM, one of: ${ADAPTERS.map(({ name }) => name).join(', ')}.`,
  )
}

function payloadOf(body: string): JsonObject {
  let payload: unknown
  try {
    payload = JSON.parse(body)
  } catch (error) {
    throw new HttpError(400, `The hook is not JSON: ${messageOf(error)}`)
  }
  if (isJsonObject(payload)) return payload
  throw new HttpError(400, 'The hook must be a JSON object.')
}

/** Takes agent programs' hooks at `/hooks/PROGRAM[/CHANNEL]`, each with its agent's token. */
export class HookRoute {
  readonly #parts: RouteParts
  readonly #bodies = new Bodies()

  constructor(parts: RouteParts) {
    this.#parts = parts
  }

  handle(request: IncomingMessage, response: ServerResponse): void {
    // Its program has stopped waiting for the answer.
    if (request.destroyed) return
    const known: Refused = {}
    this.#serve(request, response, known).catch((error: unknown) => {
      const { journal, log } = this.#parts
      const refusal = error instanceof HttpError ? error : new HttpError(500, explain(error, 'The hook', log).message)
      refuse(response, refusal, known, journal)
    })
  }

  async #serve(request: IncomingMessage, response: ServerResponse, known: Refused): Promise<void> {
    const agent = (known.agent = authenticate(request, this.#parts.agents).name)
    if (request.method !== 'POST') throw new HttpError(405, 'Send hooks with POST.')
    const target = targetOf(request.url ?? '')
    const hungUp = new AbortController()
    response.once('close', () => hungUp.abort())
    const body = await this.#bodies.read(request, agent)
    // A hook may wait in silence for a person, and has a deadline of its own.
    response.setTimeout(0)
    await this.#bodies.withRoomFor(weigh(body), () =>
      this.#answer({ ...target, agent, payload: payloadOf(body), signal: hungUp.signal }, response),
    )
  }

  async #answer(hook: HookRequest, response: ServerResponse): Promise<void> {
    const answered = await this.#parts.hear(hook)
    if (hook.signal.aborted) return
    const reply = answered?.reply ?? { json: {} }
    const [status, type, body] =
      'json' in reply
        ? [200, 'application/json', answered ? JSON.stringify(reply.json) : '']
        : [COMPLAINT, 'text/plain; charset=utf-8', reply.complaint]
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) })
    response.end(body, () => answered?.delivered())
  }
}
