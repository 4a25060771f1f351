import type { IncomingMessage, ServerResponse } from 'node:http'
import { McpEndpoint } from '../entry/endpoint/endpoint'
import type { NoticeRider } from '../entry/tools/tool'
import { Toolbox } from '../entry/tools/toolbox'
import type { Core } from './core'
import { VERSION } from './installation'
import type { Part } from './part'

export interface McpPart extends Part {
  handle(request: IncomingMessage, response: ServerResponse): void
}

/** Offers the tools of all parts to agents, and to the operator for replay. */
export function wireMcp({ calls, agents, log }: Core, parts: readonly Part[], rider: NoticeRider): McpPart {
  const tools = parts.flatMap((part) => part.tools ?? [])
  const methods = Object.fromEntries(parts.flatMap((part) => Object.entries(part.methods ?? {})))
  const toolbox = new Toolbox({ calls, agents, log, tools, methods, rider })
  const endpoint = new McpEndpoint({ toolbox, agents, journal: calls.journal, log, version: VERSION })
  return {
    handlers: {
      'tools.list': () => toolbox.views(),
      'calls.replay': ({ id, arguments: args, confirmed }) => toolbox.replay(id, args, confirmed),
    },
    handle: (request, response) => endpoint.handle(request, response),
    close: () => endpoint.close(),
  }
}
