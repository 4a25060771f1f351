import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import type { Hook, Listener } from '../adapter'
import { commandSchema, hookOf, payloadSchema } from '../claude/hook-format'
import { Tally } from '../tally'
import type { AgentEvent, ToolUse } from '../vocabulary'
import { Records } from './records'

/** "Allow once" comes first in each of its dialogs. For a command or an edit, Escape also ends the turn. */
const KEYS = { allow: '1', deny: '\x1b', orReply: true }
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm
const DIALOG_FOOT = /\benter to (confirm|submit)\b.*\besc to cancel\b/i

const codexPayloadSchema = payloadSchema.extend({ turn_id: z.string().optional() })

function patchOf(name: string, input: unknown): ToolUse | undefined {
  if (name !== 'apply_patch') return undefined
  const diff = commandSchema.parse(input).command
  const paths = Array.from(diff.matchAll(PATCHED_FILE), ([, file = '']) => file.trim())
  return { kind: 'edit', name, paths: [...new Set(paths)], diff }
}

function showsRequest(screen: readonly string[]): boolean {
  return DIALOG_FOOT.test(screen.findLast((line) => line.trim() !== '') ?? '')
}

export class CodexListener implements Listener {
  readonly #tally: Tally
  #records: Records | undefined
  #turn: string | undefined
  #requests = 0
  /** The permission request that has the terminal's dialog. */
  #dialog: { id: string; tool: ToolUse; wasShown: boolean } | undefined

  constructor(earlier: Usage | undefined) {
    this.#tally = new Tally(earlier)
  }

  read(json: JsonObject): Hook {
    const payload = codexPayloadSchema.parse(json)
    const hook = hookOf(payload, patchOf)
    const { agent_id: subagent, transcript_path: file, turn_id: turn } = payload
    if (!subagent) {
      this.#turn = turn
      if (file && file !== this.#records?.file) this.#records = new Records(file, this.#tally)
    }
    if (payload.hook_event_name === 'Interrupt' && !subagent) hook.events.push({ kind: 'interrupted' })

    const [event] = hook.events
    if (event?.kind === 'permission_asked') return this.#ask(hook, event.tool)
    if (event && this.#endsDialog(event)) this.#dialog = undefined
    return hook
  }

  poll(screen: readonly string[]): AgentEvent[] {
    const events = this.#records?.newEvents(this.#turn) ?? []
    const dialog = this.#dialog
    if (!dialog) return events
    if (showsRequest(screen)) dialog.wasShown = true
    else if (dialog.wasShown) {
      this.#dialog = undefined
      return [{ kind: 'permission_settled', id: dialog.id }, ...events]
    }
    return events
  }

  /**
   * Codex shows no dialog while a hook waits, so a request is answered with keys. Keys cannot tell one dialog from
   * another, so a second request at the same time waits in its hook.
   */
  #ask(hook: Required<Hook>, tool: ToolUse): Hook {
    if (this.#dialog) return hook
    const id = String(++this.#requests)
    this.#dialog = { id, tool, wasShown: false }
    return {
      ...hook,
      events: [{ kind: 'permission_asked', tool, id, keys: KEYS }],
      // A rule has answered at once, and no dialog will open.
      reply: (answer) => {
        this.#dialog = undefined
        return hook.reply(answer)
      },
    }
  }

  #endsDialog(event: AgentEvent): boolean {
    if (event.kind === 'after_tool') return isDeepStrictEqual(event.tool, this.#dialog?.tool)
    return event.kind === 'turn_started' || event.kind === 'turn_ended' || event.kind === 'interrupted'
  }
}
