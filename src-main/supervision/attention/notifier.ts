import type { Attention } from '@shared/attention'
import { HOST } from '@shared/events'
import { type ErrorInfo, messageOf } from '@shared/failure'
import type { Foundation } from '../../coordination/foundation'
import type { Marks } from './marks'

const RUNS_PER_MINUTE = 6
const TIMEOUT_MS = 30_000
const MAX_LINES_IN_SUMMARY = 20
const MAX_LINE_LENGTH = 300

/** What the command gets on stdin. */
interface Notification {
  kind: string
  task?: string
  title: string
  text: string
}

function notificationOf(items: readonly Attention[]): Notification {
  const [first] = items
  if (first && items.length === 1) {
    const { kind, task, title, text, detail } = first
    return { kind, task, title, text: detail ? `${text}\n${detail}` : text }
  }
  const lines = items
    .slice(0, MAX_LINES_IN_SUMMARY)
    .map(({ title, text }) => `${title}: ${text}`.replace(/\s+/g, ' ').slice(0, MAX_LINE_LENGTH))
  return { kind: 'several', title: `${items.length} things need you`, text: lines.join('\n') }
}

/** The items of each run, when only `runs` are left. The last run takes all the rest. */
export function shareOut<Item>(items: readonly Item[], runs: number): Item[][] {
  const alone = items.length <= runs ? items.length : Math.max(0, runs - 1)
  const singles = items.slice(0, alone).map((item) => [item])
  return alone < items.length && runs > 0 ? [...singles, items.slice(alone)] : singles
}

interface NotifierParts extends Foundation<'settings' | 'calls'> {
  root: string
  marks: Marks
}

/** Runs `notify.command`, one run at a time and a few in a minute. An item counts as told once its run has ended. */
export class Notifier {
  /** The last run failed. */
  failure: Attention | undefined
  #ranAt: number[] = []

  constructor(private readonly parts: NotifierParts) {}

  /** Items that it has no run left for stay untold. */
  async tell(items: readonly Attention[]): Promise<void> {
    const { settings, marks, calls } = this.parts
    const { command } = settings.current().notify
    const told = (some: readonly Attention[]): void =>
      marks.set(
        some.map(({ key }) => key),
        'told',
      )
    if (!command) return told(items)
    told(items.filter(({ kind }) => kind === 'notify_failed'))
    const due = items.filter(({ key }) => !marks.of(key))
    this.#ranAt = this.#ranAt.filter((at) => performance.now() - at < 60_000)
    for (const share of shareOut(due, RUNS_PER_MINUTE - this.#ranAt.length)) {
      this.#ranAt.push(performance.now())
      const problem = await this.#run(command, notificationOf(share)).catch(messageOf)
      if (problem !== undefined && calls.closing) return
      told(share)
      this.#note(problem, command)
    }
  }

  async #run(command: string[], notification: Notification): Promise<string | undefined> {
    const { calls, root } = this.parts
    const program = { command, cwd: root, input: `${JSON.stringify(notification)}\n`, timeoutMs: TIMEOUT_MS }
    const own = { agent: HOST, tool: 'notify', summary: notification.title, arguments: { ...notification } }
    const error = await calls.runOwn<ErrorInfo | undefined>(
      { ...own, describe: (error) => ({ error }) },
      async (call) => {
        const { exitCode, error: why, stderr } = await call.run('.', program)
        const message = why ?? `It exited with status ${exitCode}. ${stderr.trim().slice(-MAX_LINE_LENGTH)}`.trim()
        return exitCode === 0 ? undefined : { code: 'notify_failed', message }
      },
    )
    return error?.message
  }

  #note(problem: string | undefined, [program = '']: string[]): void {
    const at = this.failure?.at ?? Date.now()
    const words = { text: 'The notify command failed', title: program, detail: problem }
    this.failure =
      problem === undefined
        ? undefined
        : { key: `notify ${at}`, kind: 'notify_failed', ...words, at, dismissible: true }
  }
}
