import { z } from 'zod'
import { isJsonObject } from '@shared/calls'
import { type Cause, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import type { Permission, PermissionVerdict } from '@shared/steering'
import { deferred } from '../../base/async/waits'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import type { Answer, ToolUse } from '../programs/vocabulary'
import { identityOf, summaryOf, withoutSecrets } from './tool-use'

// More than a model asks for at once. Further requests are left to the dialog in its terminal.
const MAX_PER_AGENT = 16
const MAX_RULES = 1000
const MAX_RULE_LENGTH = 2000
const MAX_SHOWN_LENGTH = 100_000

export type Verdict = Extract<Answer, { kind: 'permit' | 'deny' }>

/** A request that waits for the operator. */
export interface Request {
  view: Permission
  /** Resolves with nothing if the request was closed in another way. */
  verdict: Promise<Verdict | undefined>
  close(): void
}

function shown(text: string | undefined): string | undefined {
  if (text === undefined || text.length <= MAX_SHOWN_LENGTH) return text
  return `${text.slice(0, MAX_SHOWN_LENGTH)}\n… ${text.length - MAX_SHOWN_LENGTH} more characters are not shown.`
}

/** A rule for the whole of such a tool would allow every command. */
function mayRunAnyCommand(tool: ToolUse): boolean {
  return tool.kind === 'swarmdeck' || (tool.kind === 'other' && isJsonObject(tool.input) && 'command' in tool.input)
}

/** A rule allows this very command, these very files, or one tool. Rules are stored, so none may hold a secret. */
function ruleFor(tool: ToolUse): string | undefined {
  const rule = identityOf(tool)
  const isVague = mayRunAnyCommand(tool) || ('paths' in tool && tool.paths.length === 0)
  return isVague || rule.length > MAX_RULE_LENGTH || withoutSecrets(rule) !== rule ? undefined : rule
}

/** Agents' requests for permission, and what the operator has allowed for the workspace. */
export class Permissions {
  readonly #store: Store
  readonly #events: EventLog
  readonly #waiting = new Map<string, { view: Permission; settle(verdict?: Verdict): void }>()

  constructor(store: Store, events: EventLog) {
    this.#store = store
    this.#events = events
  }

  /** Oldest first. */
  list(): Permission[] {
    return [...this.#waiting.values()].map(({ view }) => view)
  }

  rules(): string[] {
    const rows = this.#store.all(z.object({ rule: z.string() }), 'SELECT rule FROM permission_rules ORDER BY rowid')
    return rows.map(({ rule }) => rule)
  }

  hasRuleFor(tool: ToolUse): boolean {
    const rule = ruleFor(tool)
    return rule !== undefined && this.rules().includes(rule)
  }

  ask(agent: string, launch: string | undefined, tool: ToolUse, cause: Cause): Request | undefined {
    if (this.list().filter((other) => other.agent === agent).length >= MAX_PER_AGENT) return undefined
    const view: Permission = {
      permission: newId('perm'),
      agent,
      launch,
      tool: tool.name,
      summary: summaryOf(tool),
      command: tool.kind === 'command' ? shown(tool.command) : undefined,
      paths: 'paths' in tool ? tool.paths : undefined,
      diff: tool.kind === 'edit' ? shown(tool.diff) : undefined,
      input: 'input' in tool ? shown(JSON.stringify(tool.input, null, 2)) : undefined,
      rule: ruleFor(tool),
      asked_at: Date.now(),
    }
    const { permission, summary } = view
    const { promise, resolve } = deferred<Verdict | undefined>()
    this.#events.append(cause, 'permission.asked', { permission, agent, summary })
    this.#waiting.set(permission, { view, settle: resolve })
    return { view, verdict: promise, close: () => this.#end(permission, undefined, { actor: HOST }) }
  }

  answer(id: string, verdict: PermissionVerdict, message: string | undefined, cause: Cause): void {
    const view = this.#waiting.get(id)?.view
    if (!view) throw new Failure('permission_closed', 'This request no longer waits: it was answered or withdrawn.')
    if (verdict === 'allow_for_workspace') {
      this.#remember(view.rule, cause)
      for (const same of this.list().filter(({ rule }) => rule === view.rule))
        this.#end(same.permission, { kind: 'permit' }, cause)
    }
    const text = `The operator denied your request for permission.${message === undefined ? '' : ` The operator says: ${message}`}`
    this.#end(id, verdict === 'deny' ? { kind: 'deny', text } : { kind: 'permit' }, cause)
  }

  forget(rule: string, cause: Cause): void {
    this.#store.transaction(() => {
      if (this.#store.run('DELETE FROM permission_rules WHERE rule = ?', rule) > 0)
        this.#events.append(cause, 'permission.forgotten', { rule })
    })
  }

  #remember(rule: string | undefined, cause: Cause): void {
    if (rule === undefined) throw new Failure('no_rule', 'This request can only be allowed once, or denied.')
    if (this.rules().length >= MAX_RULES)
      throw new Failure('too_many_rules', `At most ${MAX_RULES} things can be allowed for the workspace.`)
    this.#store.transaction(() => {
      this.#store.run('INSERT OR IGNORE INTO permission_rules (rule) VALUES (?)', rule)
      this.#events.append(cause, 'permission.remembered', { rule })
    })
  }

  #end(permission: string, verdict: Verdict | undefined, cause: Cause): void {
    const waiting = this.#waiting.get(permission)
    if (!waiting) return
    const { agent, summary } = waiting.view
    const verb = verdict === undefined ? 'closed' : verdict.kind === 'permit' ? 'allowed' : 'denied'
    this.#events.append(cause, `permission.${verb}`, { permission, agent, summary })
    this.#waiting.delete(permission)
    waiting.settle(verdict)
  }
}
