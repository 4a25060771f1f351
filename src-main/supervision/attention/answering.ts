import type { Question } from '@shared/attention'
import { BY_HOST, type Cause, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import type { TaskRow } from '@shared/tasks'
import type { Foundation } from '../../coordination/foundation'
import type { Questions } from '../steering/questions'
import type { TaskParts } from '../tasks/parts'
import type { BudgetAccounts } from './budget-accounts'

// All that an agent which goes on with a task is told of earlier answers.
const MAX_RETOLD = 10
const MAX_QUOTED = 500

interface AnsweringParts
  extends
    Foundation<'store' | 'agents' | 'coordination'>,
    Pick<TaskParts, 'records' | 'board' | 'queue' | 'settlement'> {
  questions: Questions
  accounts: BudgetAccounts
}

/** The question is an agent's words, so it stays in quotes among the operator's. */
function wordsFor({ text, answer }: Question): string {
  const asked = `An agent's question was: ${JSON.stringify(text.slice(0, MAX_QUOTED))}`
  return answer === undefined ? `${asked}\nIt gets no answer. Decide for yourself.` : `${asked}\nThe answer: ${answer}`
}

/** Brings the operator's answers to whoever works on the task, now or later. */
export class Answering {
  constructor(private readonly parts: AnsweringParts) {
    const { board, questions, agents } = parts
    board.changed.listen(({ task, status }) => {
      if (status === 'landed' || status === 'cancelled') this.#closeAll(questions.openOn(task))
    })
    agents.signedOut.listen((agent) => this.#closeAll(questions.openOf(agent).filter(({ task }) => task === undefined)))
  }

  /**
   * `name` is a question's id, or a task whose oldest open question is meant. If the task's agent has gone, its last
   * answer starts another. `kept` says that nobody reads the answer until the operator continues the task.
   */
  async answer(name: string, text: string, cause: Cause): Promise<Question & { kept: boolean }> {
    const { questions, queue, accounts } = this.parts
    const asked = this.#openNamed(name)
    const close = (isInPrompt = false): Question =>
      this.#close(this.#openNamed(asked.question), text, cause, isInPrompt)
    const row = await this.#deserted(asked)
    if (!row) return { ...close(), kept: false }
    if (row.launcher === undefined || questions.openOn(row.task).length > 1 || accounts.of(row.task).halt)
      return { ...close(), kept: true }
    // The question closes last, or the task would seem to have ended in between.
    await queue.continue(row.task, { message: wordsFor({ ...asked, answer: text }) }, cause).catch((error: unknown) => {
      close()
      if (!(error instanceof Failure)) throw error
      const message = `The answer is kept, but no agent could be started: ${error.message}`
      throw new Failure(error.code, message, { hint: 'Continue the task when that is mended.' })
    })
    return { ...close(true), kept: false }
  }

  decline(id: string, cause: Cause): void {
    this.#close(this.#openNamed(id), undefined, cause)
  }

  /** Call when an agent begins a session of a task that others have worked on. */
  retell(task: string, agent: string): void {
    const { origin, sessions } = this.parts.records.get(task)
    if (origin === 'session' && sessions.length === 1) return
    const earlier = this.parts.questions.ofTask(task).filter((one) => one.answer !== undefined && one.agent !== agent)
    for (const question of earlier.slice(-MAX_RETOLD)) this.#tell(agent, question, BY_HOST)
  }

  /** A question's task, if nobody is on it. Its agent may be leaving at this moment, with edits still to be saved. */
  async #deserted({ task, agent }: Question): Promise<TaskRow | undefined> {
    const { records, board, queue, settlement, agents } = this.parts
    if (task === undefined) return undefined
    await queue.cleared(task)
    if (!agents.isGone(agent)) return undefined
    await settlement.saved(records.get(task))
    const row = board.row(task)
    return row.actions.includes('continue') || row.status === 'landed' ? row : undefined
  }

  #openNamed(name: string): Question {
    const { questions, records } = this.parts
    const named = questions.find(name)
    const question = named ?? questions.openOn(records.get(name).id)[0]
    if (question && question.closed_at === undefined) return question
    const message = named ? 'That question is closed already.' : `“${records.get(name).title}” has no open question.`
    throw new Failure('no_question', message, { hint: 'To tell its agent something, send a message.' })
  }

  /** A call that waits for the answer may never reach its agent, so the answer is always a message too. */
  #close(open: Question, answer: string | undefined, cause: Cause, isInPrompt = false): Question {
    const { store, questions, records, board } = this.parts
    const task = records.find(open.task ?? '')
    const working = task ? board.workOf(task).sessions.filter(({ live }) => live) : []
    return store.transaction(() => {
      const closed = questions.close(open, answer, cause)
      for (const agent of new Set([open.agent, ...working.map((one) => one.agent)]))
        this.#tell(agent, closed, cause, isInPrompt && agent === open.agent)
      return closed
    })
  }

  #closeAll(open: readonly Question[]): void {
    for (const question of open) this.parts.questions.close(question, undefined, BY_HOST)
  }

  #tell(agent: string, question: Question, cause: Cause, isKnown = false): void {
    const letter = { agent: OPERATOR, untrusted: { text: wordsFor(question) }, needs_nothing: isKnown || undefined }
    this.parts.coordination.mailbox.post(agent, letter, cause)
  }
}
