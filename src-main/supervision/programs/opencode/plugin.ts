// Swarmdeck's plugin for OpenCode. It posts what OpenCode does to the host, and carries out the host's answers.
// OpenCode loads the text of this file, so it can import nothing but built-in modules and types.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import type { BusEvent, Client, Config, Hooks, PluginSetup } from './plugin-api'

const QUICK_HOOK_MS = 30_000
const POLL_PAUSE_MS = 1000

/** An `Answer` of vocabulary.ts, as it arrives. */
interface Answer {
  kind: string
  text: string
}

function fieldsOf(json: string): Partial<Record<string, string>> {
  const value: unknown = JSON.parse(json)
  return Object.fromEntries(Object.entries(value ?? {}).map(([name, field]) => [name, String(field)]))
}

/** Undefined also if the host is away: OpenCode then works as it would without this plugin. */
async function post(address: string, payload: object, signal: AbortSignal): Promise<Answer | undefined> {
  try {
    const file = fs.statSync(address).isDirectory() ? `${address}/${process.pid}` : address
    const { origin, token } = fieldsOf(fs.readFileSync(file, 'utf8'))
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    // Without `timeout: false`, Bun gives a request up after five minutes.
    const request = { method: 'POST', headers, body: JSON.stringify(payload), signal, timeout: false }
    const response = await fetch(`${origin}/hooks/opencode`, request)
    const body = await response.text()
    if (!response.ok || !body) return undefined
    const { kind = '', text = '' } = fieldsOf(body)
    return { kind, text }
  } catch {
    return undefined
  }
}

/** Most events are fragments of a stream, of which the host needs only the end. */
function isNews({ type, properties: { info, part } }: BusEvent): boolean {
  if (type === 'message.updated') return info?.time?.completed !== undefined
  if (type !== 'message.part.updated') return ['session.status', 'session.error', 'permission.replied'].includes(type)
  return part?.type === 'text' ? part.time?.end !== undefined : part?.state?.status === 'error'
}

/** Only the user's general "ask" gives way. Their rules for particular files stay, and so does a "deny". */
function allowEdits(config: Config): void {
  const { edit, ...others } = config.permission ?? {}
  const { '*': general = others['*'], ...particular } = typeof edit === 'string' ? { '*': edit } : (edit ?? {})
  if (general === 'ask') config.permission = { ...others, edit: { '*': 'allow', '../*': 'ask', ...particular } }
}

/** A launch's rules come last, and would outweigh the user's refusal of some of Swarmdeck's tools. */
function keepRefusals({ permission = {} }: Config): void {
  for (const [tool, action] of Object.entries(permission)) {
    if (action !== 'deny' || !/^swarmdeck_\w/.test(tool)) continue
    delete permission[tool]
    permission[tool] = action
  }
}

function hooksOf(client: Client, { address, isLaunch, rerun }: PluginSetup, resume: PluginSetup['resume']): Hooks {
  const disposed = new AbortController()
  const isHeadless = rerun !== undefined || process.argv.slice(2).find((arg) => !arg.startsWith('-')) === 'run'
  const subagents = new Set<string | undefined>()
  let conversation = resume?.session ?? ''
  let isRetrying = false
  let sent: Promise<unknown> = Promise.resolve()
  let endOfRun: Promise<Answer | undefined> | undefined

  const marked = (type: string, properties: { sessionID?: string; exits?: boolean }): object => ({
    type,
    properties,
    subagent: subagents.has(properties.sessionID),
  })

  /** Reports reach the host in order. */
  function report(payload: object): Promise<Answer | undefined> {
    const deadline = AbortSignal.timeout(QUICK_HOOK_MS)
    const answer = sent.then(() => post(address, payload, deadline))
    sent = answer
    return answer
  }

  /** The answer may take long, so later reports do not wait for it. */
  const ask = (payload: object): Promise<Answer | undefined> => sent.then(() => post(address, payload, disposed.signal))

  async function attempt(action: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work()
    } catch (error) {
      const cause = error instanceof Error ? error.message : JSON.stringify(error)
      await report({ type: 'plugin.failed', properties: { action, cause } })
    }
  }

  const prompt = (text: string): Promise<void> =>
    attempt('pass a text to the model', async () => {
      const session = { path: { id: conversation }, throwOnError: true }
      const { agent, model } = (await client.session.get(session)).data
      const chosen = { agent, model: model && { providerID: model.providerID, modelID: model.id } }
      await client.session.promptAsync({ ...session, body: { ...chosen, parts: [{ type: 'text', text }] } })
    })

  async function answerPermission({ type, properties }: BusEvent): Promise<void> {
    const answer = await ask(marked(type, properties))
    if (!answer) return
    const body = answer.kind === 'permit' ? { reply: 'once' } : { reply: 'reject', message: answer.text }
    // The public method takes no message, and a rejection without one ends the turn.
    await attempt('answer a permission request', () =>
      client._client.post({ url: `/permission/${properties.id}/reply`, body, throwOnError: true }),
    )
  }

  async function awaitWakes(): Promise<void> {
    while (!disposed.signal.aborted) {
      const answer = conversation ? await ask({ type: 'plugin.waits', properties: {} }) : undefined
      await (answer?.kind === 'wake' ? prompt(answer.text) : delay(POLL_PAUSE_MS, undefined, { ref: false }))
    }
  }

  /** `opencode run` ends with its turn, and no hook can prevent that. So a second run takes the conversation on. */
  async function runAgain(args: string[], text: string): Promise<void> {
    const child = spawn(process.execPath, [...args, `--session=${conversation}`], { stdio: ['pipe', 1, 2] })
    child.stdin?.end(text)
    await once(child, 'exit')
    process.exitCode = child.exitCode ?? 1
  }

  if (resume) void prompt(resume.text)
  if (!isHeadless) void awaitWakes()

  return {
    async config(config) {
      if (!isLaunch) return
      allowEdits(config)
      keepRefusals(config)
    },

    async event({ event }) {
      const { type, properties } = event
      const { sessionID, info, status, part } = properties
      if (type.startsWith('session.') && info?.parentID) subagents.add(sessionID)
      if (part?.type === 'step-start') isRetrying = false
      // `opencode run` rejects every request by itself.
      if (type === 'permission.asked' && !isHeadless) return answerPermission(event)
      if (!isNews(event)) return
      const isOwnStatus = status && sessionID && !subagents.has(sessionID)
      if (isOwnStatus) {
        conversation = sessionID
        if (status.type !== 'busy') isRetrying = status.type === 'retry'
      }
      if (!isOwnStatus || status.type !== 'idle') return void report(marked(type, properties))
      if (rerun) return void (endOfRun ??= ask(marked(type, properties)))
      // The user's own run is not repeated, since its options may have narrowed its rights.
      if (isHeadless) return void report(marked(type, { ...properties, exits: true }))
      const answer = await ask(marked(type, properties))
      if (answer?.kind === 'go_on') await prompt(answer.text)
    },

    // A new prompt would wait for the next retry, which after a usage limit may be hours away.
    async 'chat.message'({ sessionID }) {
      if (!isRetrying || sessionID !== conversation) return
      await attempt('end its wait for a retry', () =>
        client.session.abort({ path: { id: sessionID }, throwOnError: true }),
      )
    },

    async 'tool.execute.before'(input, { args }) {
      const use = { ...input, args }
      const answer = await report(marked('tool.execute.before', use))
      if (answer?.kind === 'refuse') throw new Error(answer.text)
    },

    async 'tool.execute.after'(input, result) {
      const use = { ...input, exit: result?.metadata?.exit, diff: result?.metadata?.diff }
      const answer = await report(marked('tool.execute.after', use))
      if (answer?.kind !== 'add_context' || !result) return
      // A long result from an MCP server loses its end after this hook.
      if (result.content) result.content.unshift({ type: 'text', text: answer.text })
      else result.output = `${result.output}\n\n${answer.text}`
    },

    async dispose() {
      const answer = await endOfRun
      await sent
      disposed.abort()
      if (rerun && answer?.kind === 'go_on') await attempt('go on', () => runAgain(rerun, answer.text))
    },
  }
}

export function pluginFor(setup: PluginSetup): { id: string; server(input: { client: Client }): Promise<Hooks> } {
  // OpenCode starts its plugins again when its settings change, and the text of a resume is to be sent once.
  const resumes = [setup.resume]
  return { id: 'swarmdeck', server: async ({ client }) => hooksOf(client, setup, resumes.pop()) }
}
