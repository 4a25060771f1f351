import { createHash } from 'node:crypto'
import path from 'node:path'
import { z } from 'zod'
import type { Cause } from '@shared/events'
import { Failure, messageOf } from '@shared/failure'
import type { McpServerView } from '@shared/launches'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { decodeText, readUserFile } from '../../base/workspace/text'
import { parseCommentedJson } from '../programs/user-files'
import { type Server, serverSchema } from '../programs/mcp-config'

const FILE = '.mcp.json'

const fileSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) })
const trustRow = z.object({ name: z.string(), hash: z.string() })

/** The order of keys, and the layout of the file, are no part of what was trusted. */
function hashOf(entry: unknown): string {
  const sorted = (_: string, value: unknown): unknown =>
    value === null || typeof value !== 'object' || Array.isArray(value)
      ? value
      : Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
  return createHash('sha256').update(JSON.stringify(entry, sorted)).digest('hex')
}

function invalid(subject: string, error: unknown): Failure {
  const [issue] = error instanceof z.ZodError ? error.issues : []
  const problem = issue ? [...issue.path.map(String), issue.message].join(': ') : messageOf(error)
  return new Failure('mcp_config_invalid', `${subject} cannot be read: ${problem}`, { cause: error })
}

/** The workspace's own MCP servers, and which of them the operator trusts. The file is read at every question. */
export class McpServers {
  readonly #file: string
  readonly #store: Store
  readonly #events: EventLog

  constructor(parts: { root: string; store: Store; events: EventLog }) {
    this.#file = path.join(parts.root, FILE)
    this.#store = parts.store
    this.#events = parts.events
  }

  list(): McpServerView[] {
    const rows = this.#store.all(trustRow, 'SELECT name, hash FROM trusted_mcp_servers')
    const trusted = new Map(rows.map(({ name, hash }) => [name, hash]))
    return this.#entries().map(([server, entry]) => {
      const hash = hashOf(entry)
      const trust = trusted.get(server) === hash ? 'trusted' : trusted.has(server) ? 'changed' : 'untrusted'
      return { server, definition: JSON.stringify(entry, null, 2), hash, trust }
    })
  }

  /** None while the file cannot be read. */
  trusted(): Map<string, Server> {
    try {
      const trusted = this.list().filter(({ trust }) => trust === 'trusted')
      return new Map(trusted.map(({ server, definition }) => [server, serverSchema.parse(JSON.parse(definition))]))
    } catch (error) {
      if (error instanceof Failure) return new Map()
      throw error
    }
  }

  /** `expectedHash` names the version that the operator saw. */
  trust(name: string, cause: Cause, expectedHash?: string): McpServerView {
    const all = this.list()
    const view = all.find(({ server }) => server === name)
    if (!view) {
      const hint = `It has: ${all.map(({ server }) => JSON.stringify(server)).join(', ') || 'no servers'}.`
      throw new Failure('unknown_mcp_server', `There is no server ${JSON.stringify(name)} in ${this.#file}.`, { hint })
    }
    if (expectedHash !== undefined && expectedHash !== view.hash) {
      const hint = 'Read it again before you trust it.'
      throw new Failure('mcp_server_changed', `${JSON.stringify(name)} has changed since you read it.`, { hint })
    }
    const { error } = serverSchema.safeParse(JSON.parse(view.definition))
    if (error) throw invalid(`The server ${JSON.stringify(name)} of ${FILE}`, error)
    this.#store.transaction(() => {
      this.#store.run('INSERT OR REPLACE INTO trusted_mcp_servers (name, hash) VALUES (?, ?)', name, view.hash)
      this.#events.append(cause, 'mcp_server.trusted', { server: name, hash: view.hash })
    })
    return { ...view, trust: 'trusted' }
  }

  distrust(name: string, cause: Cause): void {
    this.#store.transaction(() => {
      if (this.#store.run('DELETE FROM trusted_mcp_servers WHERE name = ?', name) > 0)
        this.#events.append(cause, 'mcp_server.distrusted', { server: name })
    })
  }

  #entries(): [string, unknown][] {
    const bytes = readUserFile(this.#file)
    try {
      return Object.entries(
        fileSchema.parse(parseCommentedJson((bytes && decodeText(bytes).trim()) || '{}')).mcpServers,
      )
    } catch (error) {
      throw invalid(FILE, error)
    }
  }
}
