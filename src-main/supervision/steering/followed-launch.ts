import { HOST } from '@shared/events'
import type { CallTable } from '../../base/calls/call-table'
import type { Launch } from '../launching/launch'
import type { LaunchTable } from '../launching/launch-table'
import type { LiveLaunch } from '../launching/live-launch'
import type { Adapter } from '../programs/adapter'
import type { AgentEvent } from '../programs/vocabulary'
import { dialogOn } from '../terminals/question'
import type { Signs, Status } from './turn'
import { Typist } from './typist'

const MAX_NOTES = 8
const MAX_NOTE_LENGTH = 400
const RUN_TIMEOUT_MS = 60_000
// After this, a program that has not reported `ready` gets its prompt anyway.
const READY_WITHIN_MS = 120_000

/** What a terminal shows at one moment. */
export interface Sight extends Pick<Signs, 'screen' | 'dialog'> {
  lines: readonly string[]
  /** Also a dialog that has only just opened. */
  hasDialog: boolean
}

/** The launch of a followed agent: its terminal, and its record that the operator sees. */
export class FollowedLaunch {
  readonly live: LiveLaunch
  readonly typist: Typist
  readonly #parts: { table: LaunchTable; calls: CallTable }
  /** Until then, texts wait for the program to be ready. */
  #startsUntil = 0

  constructor(live: LiveLaunch, parts: { table: LaunchTable; calls: CallTable }, asksPermission: () => boolean) {
    this.live = live
    this.#parts = parts
    const keyboard = {
      paste: (text: string) => live.terminal?.paste(text),
      type: (keys: string) => live.terminal?.type(keys),
      lines: () => live.terminal?.screen.visibleLines() ?? [],
      input: () => live.adapter?.inputOn?.(live.terminal?.screen.visibleLines() ?? []) ?? [],
    }
    // A request's hook comes before its dialog is drawn.
    const hasDialog = (lines: readonly string[]): boolean => asksPermission() || this.#dialogOn(lines) !== undefined
    this.typist = new Typist(keyboard, (lines) => Date.now() < this.#startsUntil || hasDialog(lines))
    if (live.plan?.pastesPrompt && live.brief) {
      this.#startsUntil = Date.now() + READY_WITHIN_MS
      void this.typist.submit(live.brief.prompt)
    }
  }

  get record(): Launch {
    return this.#parts.table.get(this.live.id)
  }

  get adapter(): Adapter | undefined {
    return this.live.adapter
  }

  look(agent: string, now: number): Sight {
    const { terminal } = this.live
    if (!terminal) return { lines: [], hasDialog: false }
    const lines = terminal.screen.visibleLines()
    const call = [...this.#parts.calls.liveOf(agent)].find(({ start }) => start.caller)
    const dialog = this.#dialogOn(lines)
    const screen = terminal.watch.look(lines, call?.row, now, this.adapter && (() => dialog))
    const settled = screen.state === 'waiting' ? dialog : undefined
    return { lines, screen, hasDialog: dialog !== undefined, dialog: settled }
  }

  hear({ kind }: AgentEvent): void {
    if (kind === 'ready' || kind === 'turn_started') this.#startsUntil = 0
    if (kind.startsWith('turn_') || kind.endsWith('_tool')) this.live.resuming = undefined
    // So that a launch that starts meanwhile, or after a crash of the host, does not ask again.
    if (kind === 'turn_started' || kind === 'turn_ended') this.live.keepAnswers()
  }

  show(status: Status): void {
    if (this.live.running) this.#parts.table.observe(this.live.id, status)
  }

  /** Stores what its program has reported, if that is news. */
  report(change: Pick<Partial<Launch>, 'conversation' | 'last_words' | 'usage' | 'notes'>): void {
    if (this.live.running) this.#parts.table.report(this.live.id, change)
  }

  note(text: string): void {
    const notes = new Set([...(this.record.notes ?? []), text.slice(0, MAX_NOTE_LENGTH)])
    if (notes.size <= MAX_NOTES) this.report({ notes: [...notes] })
  }

  /** Runs its program once more, with other arguments. Resolves with what went wrong, if anything did. */
  async runProgram(args: readonly string[]): Promise<string | undefined> {
    const { program } = this.live
    if (!program) return 'its program has not started'
    const again = { ...program, command: [...program.command.slice(0, 1), ...args], timeoutMs: RUN_TIMEOUT_MS }
    const own = { agent: HOST, tool: 'wake', summary: `Wake ${this.record.agent}` }
    const { exitCode, error, stderr } = await this.#parts.calls.runOwn(own, (call) => call.run('.', again))
    return exitCode === 0 ? undefined : (error ?? `status ${exitCode}: ${stderr.trim().split('\n').at(-1)}`)
  }

  #dialogOn(lines: readonly string[]): string | undefined {
    const { adapter } = this
    return adapter?.takesText?.(lines) ? undefined : (adapter?.dialogOn?.(lines) ?? dialogOn(lines))
  }
}
