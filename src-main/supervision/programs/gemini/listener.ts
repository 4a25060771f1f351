import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import type { Hook, Listener, Reply } from '../adapter'
import type { AgentEvent, Answer } from '../vocabulary'
import { Conversation } from './conversation'
import {
  hasFailed,
  hookSchema,
  notificationSchema,
  toolCallSchema,
  toolUseOf,
  turnEndSchema,
  turnStartSchema,
} from './payloads'
import { Permissions } from './permissions'
import { failureOf, fatalErrorOn, limitDialogOn, permissionDialogOn, takesPaste, type TurnFailed } from './screen'

/** Gemini's stand-in for the words of a turn in which the model said nothing. */
const NO_WORDS = '[no response text]'
/** Its input box also shows for a moment between its start and the loading of a conversation. */
const LOOKS_UNTIL_READY = 3

function reply(answer: Answer): Reply {
  if (answer.kind === 'add_context')
    return { json: { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: answer.text } } }
  return { json: answer.kind === 'refuse' || answer.kind === 'go_on' ? { decision: 'deny', reason: answer.text } : {} }
}

export class GeminiListener implements Listener {
  readonly #conversation: Conversation
  readonly #permissions = new Permissions()
  #isInTurn = false
  #isFailureShown = false
  /** How many looks in a row have found its input box. Counted from its SessionStart until it is ready. */
  #calmLooks: number | undefined

  constructor(earlier: Usage | undefined) {
    this.#conversation = new Conversation(earlier)
  }

  read(payload: JsonObject): Hook {
    const { hook_event_name: name, session_id: conversation, transcript_path: file } = hookSchema.parse(payload)
    if (file) this.#conversation.follow(file)
    const usage = this.#conversation.readOn()
    return { events: [...usage, ...this.#eventsOf(name, payload)], conversation, reply }
  }

  poll(screen: readonly string[]): AgentEvent[] {
    return [
      ...this.#readinessOn(screen),
      ...this.#conversation.readOn(),
      ...this.#permissions.follow(permissionDialogOn(screen)),
      ...this.#failureOn(screen),
      ...(this.#isInTurn && this.#conversation.turn.isCancelled ? this.#endTurn({ kind: 'interrupted' }) : []),
    ]
  }

  #eventsOf(name: string, payload: JsonObject): AgentEvent[] {
    switch (name) {
      case 'SessionStart':
        this.#calmLooks = 0
        return []
      case 'BeforeAgent':
        this.#isInTurn = true
        this.#conversation.beginTurn()
        return [...this.#permissions.turnIsOver(), { kind: 'turn_started', ...turnStartSchema.parse(payload) }]
      case 'BeforeTool': {
        const call = toolCallSchema.parse(payload)
        this.#permissions.toolBegins(call)
        return [{ kind: 'before_tool', tool: toolUseOf(call) }]
      }
      case 'AfterTool': {
        const call = toolCallSchema.parse(payload)
        const dropsContext = Boolean(call.tool_response?.error)
        return [
          ...this.#permissions.toolEnded(call),
          { kind: 'after_tool', tool: toolUseOf(call), failed: hasFailed(call), dropsContext },
        ]
      }
      case 'Notification': {
        const { notification_type: type, details } = notificationSchema.parse(payload)
        return type === 'ToolPermission' ? this.#permissions.asked(details) : []
      }
      case 'AfterAgent':
        return this.#endTurn(this.#ending(turnEndSchema.parse(payload).prompt_response))
      default:
        return []
    }
  }

  /** AfterAgent also follows a failed request. Its `response` holds all that the model has said since the prompt. */
  #ending(response: string): AgentEvent {
    const { error, isCancelled, lastWords } = this.#conversation.turn
    if (error !== undefined) return this.#failed(failureOf(error))
    if (isCancelled) return { kind: 'interrupted' }
    return { kind: 'turn_ended', lastWords: lastWords ?? (response === NO_WORDS ? undefined : response) }
  }

  #endTurn(ending: AgentEvent): AgentEvent[] {
    this.#isInTurn = false
    return [...this.#permissions.turnIsOver(), ending]
  }

  /** Gemini forgets a prompt that the model has not answered. */
  #failed(failure: TurnFailed): TurnFailed {
    return { ...failure, promptLost: !this.#conversation.turn.isAnswered }
  }

  #readinessOn(screen: readonly string[]): AgentEvent[] {
    if (this.#calmLooks === undefined) return []
    this.#calmLooks = takesPaste(screen) ? this.#calmLooks + 1 : 0
    if (this.#calmLooks < LOOKS_UNTIL_READY) return []
    this.#calmLooks = undefined
    return [{ kind: 'ready' }]
  }

  #failureOn(screen: readonly string[]): AgentEvent[] {
    const failure = limitDialogOn(screen) ?? fatalErrorOn(screen)
    const wasShown = this.#isFailureShown
    this.#isFailureShown = failure !== undefined
    if (failure) return wasShown ? [] : [this.#failed(failure)]
    // The person chose to keep trying, or another model.
    return wasShown && this.#isInTurn && this.#conversation.turn.error === undefined ? [{ kind: 'turn_started' }] : []
  }
}
