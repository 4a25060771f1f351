import { z } from 'zod'
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { packSchema } from '@shared/answers'
import { outcomeSchema } from '@shared/changesets'
import { errorSchema, Failure } from '@shared/failure'
import { type Notice, noticeSchema } from '@shared/notices'
import type { HostInfo } from '@shared/api/host'
import type { JsonObject } from '@shared/calls'
import { MODEL, type Name, type Role, ROLES, THROUGH_RELAY } from './cast'

/** The parts of any tool result that the story reads. */
const answerSchema = z.looseObject({
  status: z.string().optional(),
  error: errorSchema.optional(),
  notices: z.array(noticeSchema).default([]),
  stopped_by: z.array(noticeSchema).default([]),
  context: packSchema.optional(),
})
type Answer = z.infer<typeof answerSchema>

const startSchema = z.object({
  session: z.string(),
  base: z.string(),
  worktree: z.string().optional(),
  context: packSchema,
})
type Start = z.infer<typeof startSchema>

const landSchema = outcomeSchema.extend({ changeset: z.string() })
type Land = z.infer<typeof landSchema>

// The host answers every call within 50 s. The rest is for a machine that is very busy.
const PATIENCE = { timeout: 180_000 }

/** A real MCP client that plays one role, and keeps all that it was told. */
export class ScriptedAgent {
  readonly role: Role
  readonly heard: Notice[] = []
  readonly lands: Land[] = []
  readonly #client: Client
  #started: Start | undefined

  constructor(readonly name: Name) {
    this.role = ROLES[name]
    this.#client = new Client({ name: 'swarmdeck-demo', version: '1' })
  }

  /** The answer to its `task_start`. */
  get started(): Start {
    if (!this.#started) throw new Error(`${this.name} has not started its task.`)
    return this.#started
  }

  /** The commit of its latest land. */
  get commit(): string | undefined {
    return this.lands.at(-1)?.commits?.[0]?.commit
  }

  connect(host: HostInfo, token: string): Promise<void> {
    return this.#client.connect(this.#transport(host, token), PATIENCE)
  }

  close(): Promise<void> {
    return this.#client.close()
  }

  heardOf(other: Name): Notice[] {
    return this.heard.filter(({ agent }) => agent === other)
  }

  /** Resolves for an error result too, and follows a long call to its end. */
  async try(tool: string, args: JsonObject = {}): Promise<Answer> {
    const result = await this.#client.callTool({ name: tool, arguments: args }, PATIENCE)
    const answer = answerSchema.parse(result.structuredContent)
    const { notices, stopped_by, context } = answer
    this.heard.push(...stopped_by, ...notices, ...(context ? [...context.duplicates, ...context.in_flight] : []))
    return answer.status === 'running' ? this.try('call_result', { call: answer.call, wait_s: 45 }) : answer
  }

  async call(tool: string, args: JsonObject = {}): Promise<Answer> {
    const answer = await this.try(tool, args)
    if (answer.error) throw new Failure(answer.error.code, `${this.name}'s ${tool} failed: ${answer.error.message}`)
    return answer
  }

  async start(): Promise<void> {
    const { task, path, start } = this.role
    this.#started = startSchema.parse(await this.call('task_start', { task, paths: [path], model: MODEL, ...start }))
  }

  read(): Promise<Answer> {
    return this.call('read_file', { path: this.role.path })
  }

  /** Sends its role's edit, or what its worktree holds. Resolves whatever the outcome, and waits out a pause. */
  async land(): Promise<Land> {
    const { task, path, edit } = this.role
    const work = this.started.worktree ? { done: true } : { changes: [{ path, replace: [edit] }] }
    let land = landSchema.parse(await this.call('commit_and_land', { message: task, ...work }))
    while (land.status === 'queued' || land.waiting_for === 'pause')
      land = landSchema.parse(await this.call('changeset_status', { changeset: land.changeset, wait_s: 45 }))
    this.lands.push(land)
    return land
  }

  #transport({ mcp_url, relay, root }: HostInfo, token: string): Transport {
    if (!THROUGH_RELAY.includes(this.name)) {
      const requestInit = { headers: { authorization: `Bearer ${token}` } }
      return new StreamableHTTPClientTransport(new URL(mcp_url), { requestInit })
    }
    const env = { ...relay.env, SWARMDECK_URL: mcp_url, SWARMDECK_TOKEN: token }
    return new StdioClientTransport({ ...relay, env, cwd: root })
  }
}
