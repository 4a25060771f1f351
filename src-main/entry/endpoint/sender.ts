import type { IncomingMessage } from 'node:http'
import { TOOLSETS, type Toolset, toolsetSchema } from '@shared/calls'
import type { Agent, Agents } from '../../base/agents/agents'
import { CWD_HEADER, isOwnOrigin, RELAY_HEADER } from '../http/wire'
import type { Audience } from '../tools/registry'
import { isConnectionOf } from './connections'
import { HttpError } from './errors'

/** Who sent a request, and the options in its URL and headers. */
export interface Sender extends Audience {
  lenient: boolean
  connection?: string
  cwd?: string
}

export function headerOf(request: IncomingMessage, name: string): string | undefined {
  const value = request.headers[name]
  return Array.isArray(value) ? value[0] : value
}

export function authenticate(request: IncomingMessage, agents: Agents): Agent {
  if (!isOwnOrigin(request)) throw new HttpError(403, "The Host or the Origin of this request is not this host's own.")
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1]
  const agent = token === undefined ? undefined : agents.authenticate(token)
  if (agent) return agent
  const problem = token === undefined ? 'Send "Authorization: Bearer TOKEN".' : 'This token is unknown or was revoked.'
  throw new HttpError(401, `${problem} The operator gets a token from "swarmdeck agent add NAME".`)
}

export function senderOf(request: IncomingMessage, agent: Agent): Sender {
  const url = request.url ?? ''
  const query = url.includes('?') ? new URLSearchParams(url.slice(url.indexOf('?'))) : undefined
  const cwd = headerOf(request, CWD_HEADER)
  const relay = headerOf(request, RELAY_HEADER)
  return {
    agent,
    connection: relay !== undefined && isConnectionOf(relay, agent.name) ? relay : undefined,
    chosen: query && chosenToolsets(query.getAll('toolsets').join(',')),
    listed: query && chosenToolsets(query.getAll('listed').join(',')),
    lenient: ['1', 'true'].includes(query?.get('lenient') ?? ''),
    cwd: cwd === undefined ? undefined : decodedFolder(cwd),
  }
}

function chosenToolsets(list: string): Toolset[] | undefined {
  const names = list.split(/[\s,]+/).filter(Boolean)
  if (names.length === 0) return undefined
  return names.map((name) => {
    const toolset = toolsetSchema.safeParse(name).data
    if (toolset) return toolset
    throw new HttpError(400, `There is no toolset "${name}". Choose among: ${TOOLSETS.join(', ')}.`)
  })
}

function decodedFolder(header: string): string {
  try {
    return decodeURIComponent(header)
  } catch {
    throw new HttpError(400, `The header ${CWD_HEADER} is not percent-encoded.`)
  }
}
