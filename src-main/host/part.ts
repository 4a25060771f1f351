import type { OperatorApi, OperatorTopics } from '@shared/api'
import type { FeedsOf, HandlersOf } from '@shared/api/method'
import type { Tool } from '../entry/tools/tool'

export interface StartedHost {
  mcpUrl: string
  /** The host lives for one command of the command line, so it begins no scheduled work. */
  brief: boolean
}

/** What one part of the product adds to a host. */
export interface Part {
  tools?: readonly Tool[]
  /** JSON-RPC methods beside MCP's own. Each is a call to its tool, which need not be among `tools`. */
  methods?: Readonly<Record<string, Tool>>
  handlers?: Partial<HandlersOf<OperatorApi>>
  feeds?: Partial<FeedsOf<OperatorTopics>>
  /** Runs in the order of the parts, after a crashed host's programs have been ended and before any request. */
  start?(host: StartedHost): void | Promise<void>
  /** Runs in the reverse order, once every call has been cancelled and has ended. The store is still open. */
  close?(): void | Promise<void>
}
