import type { IncomingMessage, ServerResponse } from 'node:http'
import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js'
import { CLIENT_INFO_META_KEY } from '@modelcontextprotocol/server'
import type { Journal } from '../../base/calls/journal'
import { explain } from '../../base/process/internal-error'
import type { Foundation } from '../../coordination/foundation'
import { CONNECTION_HEADER, REVISION_HEADER } from '../http/wire'
import type { Toolbox } from '../tools/toolbox'
import { Admission } from './admission'
import { Bodies } from './body'
import { ConnectedServer } from './connected-server'
import { Connections } from './connections'
import { HttpError, refuse, type Refused } from './errors'
import { Exchange, OpenExchanges } from './exchange'
import { clientOf, isRequest, methodOf, parsePost, type Post, type Received, weigh } from './messages'
import { Reply } from './reply'
import { authenticate, headerOf, type Sender, senderOf } from './sender'
import { isStateless, StatelessServer } from './stateless-server'

// Every call has ended by the time of `close`, so only their answers are still to be written.
const CLOSE_WAIT_MS = 1000

interface EndpointParts extends Foundation<'agents' | 'log'> {
  toolbox: Toolbox
  journal: Journal
  version: string
}

/** MCP over Streamable HTTP, for every revision on one URL. */
export class McpEndpoint {
  readonly #connected: ConnectedServer
  readonly #stateless: StatelessServer
  readonly #connections = new Connections()
  readonly #admission = new Admission()
  readonly #bodies = new Bodies()
  readonly #open = new OpenExchanges()

  constructor(private readonly parts: EndpointParts) {
    const info = { name: 'swarmdeck', title: 'Swarmdeck', version: parts.version }
    this.#connected = new ConnectedServer(parts.toolbox, info)
    this.#stateless = new StatelessServer(parts.toolbox, info)
  }

  handle(request: IncomingMessage, response: ServerResponse): void {
    const known: Refused = {}
    this.#serve(request, response, known).catch((error: unknown) => {
      const { journal, log } = this.parts
      const refusal =
        error instanceof HttpError ? error : new HttpError(500, explain(error, 'The request', log).message)
      refuse(response, refusal, known, journal)
    })
  }

  /** Call after the calls have been cancelled. Resolves when their agents have been told. */
  async close(): Promise<void> {
    this.#admission.close()
    await new Promise(setImmediate)
    if (!this.#open.isEmpty) await this.#open.emptied.next(AbortSignal.timeout(CLOSE_WAIT_MS))
    await new Promise(setImmediate)
  }

  async #serve(request: IncomingMessage, response: ServerResponse, known: Refused): Promise<void> {
    const agent = authenticate(request, this.parts.agents)
    known.agent = agent.name
    const sender = senderOf(request, agent)
    if (request.method !== 'POST' && request.method !== 'DELETE')
      throw new HttpError(405, 'Send messages with POST. This server opens no stream of its own.')
    // It is read before its wait. A client may go meanwhile, and a cancel must neither be lost nor overtake its call.
    const body = (known.body = request.method === 'POST' ? await this.#bodies.read(request, agent.name) : '')
    await this.#admission.turnOf(body)
    if (this.parts.agents.isSignedOut(agent.name)) throw new HttpError(401, 'This token was revoked.')
    if (request.method === 'DELETE') return this.#endConnection(sender, response)
    await this.#bodies.withRoomFor(weigh(body), () => this.#post(parsePost(body), sender, response))
  }

  /** Resolves when the calls that the POST began have ended. */
  async #post({ received, isBatch }: Post, sender: Sender, response: ServerResponse): Promise<void> {
    const stateless = received.some(({ message }) => isStateless(response.req, message))
    if (stateless && isBatch) throw new HttpError(400, 'This revision of MCP has no batches.')
    const opens = !stateless && received.some(({ message }) => methodOf(message) === 'initialize')
    if (opens) sender.connection = this.#connections.open(sender.agent.name)
    else if (!stateless) sender.connection = this.#connectionOf(response.req, sender)

    const requests = received.filter(({ message }) => isRequest(message)).length
    const reply = new Reply(response, requests, isBatch, opens ? { [CONNECTION_HEADER]: sender.connection } : undefined)
    const exchanges: Exchange[] = []
    for (const { message, text } of received) {
      if (!isRequest(message)) {
        this.#hear({ message, text }, sender)
        continue
      }
      this.#noteClient(sender, opens ? message.params?.clientInfo : message.params?._meta?.[CLIENT_INFO_META_KEY])
      const exchange = new Exchange(message, text, sender, {
        reply,
        journal: this.parts.journal,
        onEnd: this.#open.remove,
      })
      this.#open.add(exchange)
      exchanges.push(exchange)
      if (stateless) await this.#stateless.serve(exchange, response)
      else this.#connected.serve(exchange)
    }
    if (requests === 0) response.writeHead(202).end()
    for (const exchange of exchanges) await exchange.settled
  }

  #connectionOf(request: IncomingMessage, { agent }: Sender): string | undefined {
    const revision = headerOf(request, REVISION_HEADER)
    if (revision !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) {
      throw new HttpError(400, `Unsupported protocol version "${revision}". Send initialize to agree on one.`)
    }
    return this.#connections.check(headerOf(request, CONNECTION_HEADER), agent.name)
  }

  #hear({ message, text }: Received, sender: Sender): void {
    const { agent, connection } = sender
    this.parts.journal.record({ direction: 'in', agent: agent.name, connection, method: methodOf(message), text })
    if (!('method' in message) || message.method !== 'notifications/cancelled') return
    const named = this.#open.of(sender).filter(({ request }) => request.id === message.params?.requestId)
    // Without a connection, two programs with one token can be using the same id.
    if (named.length === 1 || connection !== undefined) for (const one of named) one.cancel('Its client cancelled it.')
  }

  #endConnection(sender: Sender, response: ServerResponse): void {
    const connection = this.#connectionOf(response.req, sender)
    if (connection === undefined) throw new HttpError(400, `Name the connection to end in ${CONNECTION_HEADER}.`)
    this.#connections.end(connection)
    for (const exchange of this.#open.of({ ...sender, connection })) exchange.cancel('Its client ended the connection.')
    response.writeHead(200).end()
  }

  /** Only a label for the operator, so a store that cannot be written refuses no request. */
  #noteClient({ agent }: Sender, info: unknown): void {
    const client = clientOf(info)
    try {
      if (client !== undefined) this.parts.agents.describe(agent, client)
    } catch (error) {
      this.parts.log.error(`The client of ${agent.name} could not be stored.`, error)
    }
  }
}
