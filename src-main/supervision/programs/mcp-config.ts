import { z } from 'zod'

/** What clients call our server. */
export const SERVER_NAME = 'swarmdeck'

const words = z.record(z.string(), z.string()).optional()
export const serverSchema = z
  .looseObject({
    type: z.string().optional(),
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    env: words,
    url: z.string().optional(),
    headers: words,
  })
  .refine(({ command, url }) => command ?? url, 'expected a "command" or a "url"')
/** An MCP server as `.mcp.json` describes one. */
export type Server = z.infer<typeof serverSchema>

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** The trusted servers and ours, as `.mcp.json` would list them. */
export function serversOf({
  servers,
  url,
  token,
}: {
  servers: ReadonlyMap<string, Server>
  url: string
  token: string
}): [string, Server][] {
  const ours: Server = { type: 'http', url, headers: { Authorization: `Bearer ${token}` } }
  return [...new Map(servers).set(SERVER_NAME, ours)]
}

/** Fills in `${NAME}` and `${NAME:-default}`, for a client that would not. */
export function expanded({ command, args = [], env = {}, url, headers = {} }: Server): Server {
  const fill = (text: string): string =>
    text.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (_, name: string, fallback?: string) => process.env[name] || fallback || '',
    )
  const fillAll = (words: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(words).map(([name, value]) => [name, fill(value)]))
  if (command !== undefined) return { command: fill(command), args: args.map(fill), env: fillAll(env) }
  return { url: fill(url ?? ''), headers: fillAll(headers) }
}
