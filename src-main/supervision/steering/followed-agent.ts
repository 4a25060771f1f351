import { HOST, OPERATOR } from '@shared/events'
import type { CallTable } from '../../base/calls/call-table'
import type { EventLog } from '../../base/store/event-log'
import { isUnattended } from '../launching/launch'
import type { LaunchTable } from '../launching/launch-table'
import type { LiveLaunch } from '../launching/live-launch'
import type { Adapter } from '../programs/adapter'
import type { AgentEvent } from '../programs/vocabulary'
import { AgentWork, type WorkParts } from './agent-work'
import { FollowedLaunch, type Sight } from './followed-launch'
import { looseEndOf, MAX_NUDGES, Nudges } from './nudges'
import { OpenRequests } from './open-requests'
import type { Permissions } from './permissions'
import { type Impasse, type Status, statusOf, type Turn, turnAfter, wakingAfter } from './turn'
import { Waker } from './waker'

const NO_SIGHT: Sight = { lines: [], hasDialog: false }
const GO_ON = 'Go on with your task.'
export const TOO_OFTEN: Impasse = {
  need: 'wake_limit',
  evidence: `It has unread messages, but has been woken or kept going ${MAX_NUDGES} times in a row`,
}
const ASLEEP: Impasse = { need: 'wake_limit', evidence: 'It has unread messages, and could not be woken' }

export interface FollowingParts extends WorkParts {
  table: LaunchTable
  calls: CallTable
  events: EventLog
  permissions: Permissions
}

/** One agent whose program the host follows: where its turn stands, and what is due to it between its hooks. */
export class FollowedAgent {
  readonly name: string
  readonly work: AgentWork
  readonly requests: OpenRequests
  readonly waker: Waker
  /** Missing for an agent that the user started. */
  readonly launch: FollowedLaunch | undefined
  /** That of its hooks, once one has arrived. */
  adapter: Adapter | undefined
  conversation: string | undefined
  nudges = new Nudges()
  impasse: Impasse | undefined
  turn: Turn | undefined
  readonly #parts: FollowingParts
  /** Those of the typist's texts that are the operator's. */
  readonly #ownPrompts = new Set<string>()
  #sight = NO_SIGHT
  #wasWoken = false
  #prompt: string | undefined
  #failure: { lostPrompt?: string; closeKeys?: string } = {}

  constructor(name: string, live: LiveLaunch | undefined, parts: FollowingParts) {
    this.name = name
    this.#parts = parts
    this.work = new AgentWork(name, parts)
    this.requests = new OpenRequests(parts.permissions)
    const launch = (this.launch = live && new FollowedLaunch(live, parts, () => !this.requests.isEmpty))
    this.#prompt = live?.brief?.prompt
    this.waker = new Waker({
      runProgram: async (args) => (launch ? launch.runProgram(args) : 'Swarmdeck did not start it'),
      paste: async (text) => {
        if (live?.terminal) await launch?.typist.submit(text)
        return live?.terminal !== undefined
      },
      note: (text) => launch?.note(text),
    })
  }

  get isUnattended(): boolean {
    return this.launch !== undefined && isUnattended(this.launch.record)
  }

  /** Moves its turn on by an event of its program. */
  note(event: AgentEvent): void {
    this.requests.hear(event)
    if (event.kind === 'turn_started') this.#prompt = event.prompt ?? this.#prompt
    if (event.kind === 'turn_failed')
      this.#failure = { lostPrompt: event.promptLost ? this.#prompt : undefined, closeKeys: event.closeKeys }
    const turn = turnAfter(event, Date.now())
    if (turn?.phase === 'working') {
      // Every wake looks like a prompt to the program. Only a turn that follows no wake is a person's.
      if (event.kind === 'turn_started' && this.turn?.phase === 'idle' && !this.#wasWoken) this.nudges.renew()
      this.#wasWoken = false
      this.impasse = undefined
      this.#failure = {}
    }
    this.turn = turn ?? this.turn
    if (turn && turn.phase !== 'idle') this.waker.turnBegan()
  }

  /** Tells the operator where it stands. */
  show(): Status | undefined {
    const { turn, impasse, isUnattended: isHeadless } = this
    // A program that works without a terminal interface has no dialogs, and no spinner.
    const { screen, dialog } = isHeadless && turn ? NO_SIGHT : this.#sight
    const status = statusOf({ turn, permission: this.requests.oldest, dialog, screen, impasse }, Date.now())
    if (status) this.launch?.show(status)
    return status
  }

  /** Call about twice a second. Returns the lines of its screen. */
  look(): readonly string[] {
    this.#sight = this.launch?.look(this.name, Date.now()) ?? NO_SIGHT
    const due = this.requests.look(this.#sight.hasDialog, this.#sight.dialog !== undefined)
    if (due) this.launch?.live.terminal?.type(due.keys)
    // Keys cannot say that it was the operator who denied a request, or why. They may also end the turn.
    if (due?.verdict.kind === 'deny')
      this.#parts.coordination.mailbox.send(this.name, due.verdict.text, { actor: OPERATOR })
    if (this.launch?.typist.isBusy) void this.launch.typist.send()
    if (this.impasse && !this.#isStillAt(this.impasse)) this.impasse = undefined
    this.show()
    return this.#sight.lines
  }

  /** Wakes it if it stands still and has messages. Resolves when its turn has begun, or has failed to. */
  async wakeIfDue(): Promise<void> {
    const waking = this.adapter && wakingAfter(this.turn, this.adapter.waking)
    const mail = this.work.mail()
    const isOrdered = mail.some(({ from_operator }) => from_operator)
    if (!waking || mail.length === 0 || !this.#standsStill(isOrdered) || !this.waker.isReady(waking, Date.now())) return
    const news = await this.work.news({ actor: this.name })
    if (!news || !this.#standsStill(isOrdered)) return
    if (!this.mayNudge()) return void (this.impasse = TOO_OFTEN)
    this.#wasWoken = true
    const text = (this.#prompt = [this.#failure.lostPrompt, news.text].filter(Boolean).join('\n\n'))
    if (!(await this.waker.wake({ ...news, text }, waking, this.conversation))) return void (this.impasse = ASLEEP)
    this.#parts.events.append({ actor: HOST }, 'turn.woken', { agent: this.name, session: this.work.session?.id })
  }

  /** Whether its messages may cause one more turn. The operator's always do. */
  mayNudge(): boolean {
    if (!this.work.mail().some(({ from_operator }) => from_operator)) return this.nudges.take()
    this.nudges.renew()
    return true
  }

  /** Pastes the operator's prompt. Resolves with whether it waits for a dialog to close. */
  async submit(text: string): Promise<boolean> {
    const typist = this.launch?.typist
    if (!typist?.isBusy) this.#ownPrompts.clear()
    this.#ownPrompts.add(text)
    return (await typist?.submit(text)) === true
  }

  /** Its program has ended. The operator's prompts that still wait become messages, which a resume delivers. */
  keepUnsentPrompts(): void {
    for (const text of this.launch?.typist.takeUnsent() ?? [])
      if (this.#ownPrompts.has(text)) this.#parts.coordination.mailbox.send(this.name, text, { actor: OPERATOR })
  }

  /** The operator lets it go on. Resolves with whether the text waits for a dialog to close. */
  async goOn(text: string | undefined): Promise<boolean> {
    const { lostPrompt, closeKeys } = this.#failure
    const words = [lostPrompt, text].filter(Boolean).join('\n\n') || GO_ON
    this.nudges = new Nudges()
    this.impasse = undefined
    this.#failure = {}
    if (closeKeys !== undefined && this.#sight.hasDialog) this.launch?.live.terminal?.type(closeKeys)
    if (this.launch?.live.terminal && !(this.isUnattended && this.adapter)) return this.submit(words)
    this.#parts.coordination.mailbox.send(this.name, words, { actor: OPERATOR })
    return false
  }

  close(): void {
    this.requests.closeAll()
    this.waker.close()
  }

  /** After an API error, only the operator's word is worth another try. */
  #standsStill(isOrdered: boolean): boolean {
    const isBusy = this.waker.isWaking || this.launch?.typist.isBusy || this.#sight.hasDialog || this.impasse === ASLEEP
    if (isBusy || this.isUnattended) return false
    const { state, need } = this.show() ?? {}
    if (need === 'api_error' || need === 'usage_limit') return isOrdered
    return state === 'idle' || need === 'unlanded' || need === 'wake_limit'
  }

  /** The operator may have dealt with its work meanwhile. */
  #isStillAt({ need }: Impasse): boolean {
    return need === 'unlanded' ? looseEndOf(this.work.inHand()) !== undefined : this.work.mail().length > 0
  }
}
