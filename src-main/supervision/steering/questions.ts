import { type Question, questionSchema } from '@shared/attention'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { Signal } from '@shared/signal'
import type { SqlValue, Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'

const MAX_OPEN_PER_AGENT = 5
const MAX_OPEN = 1000
const KEPT_CLOSED = 5000
const IS_OPEN = "data ->> 'closed_at' IS NULL"
const questionRow = dataRow(questionSchema)

/** What agents have asked the operator. The open questions are in memory too. */
export class Questions {
  /** Fires after the commit that answered or closed a question. */
  readonly closed = new Signal()
  readonly #open: Mirror<Question>

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#open = new Mirror<Question>(store, { groupOf: ({ task = '' }) => task })
    for (const question of this.#where(IS_OPEN)) this.#open.set(question.question, question)
  }

  /** Every list is oldest first. */
  open(): Question[] {
    return this.#open.values()
  }

  openOn(task: string): Question[] {
    return this.#open.inGroup(task)
  }

  openOf(agent: string): Question[] {
    return this.open().filter((question) => question.agent === agent)
  }

  ofTask(task: string): Question[] {
    return this.#where('task = ?', task)
  }

  askedSince(time: number): Question[] {
    return this.#where("data ->> 'asked_at' > ?", time)
  }

  find(id: string): Question | undefined {
    return this.#open.get(id) ?? this.#where('id = ?', id)[0]
  }

  /** A question that still waits is not asked twice. Nor is one that an earlier agent of the task got an answer to. */
  ask(agent: string, task: string | undefined, text: string, cause: Cause): Question {
    const own = this.openOf(agent)
    const known = (task === undefined ? own : this.ofTask(task)).findLast((one) => one.text === text)
    if (known && known.closed_at === undefined) return this.#save({ ...known, agent })
    if (known?.answer !== undefined && known.agent !== agent) return known
    if (own.length >= MAX_OPEN_PER_AGENT || this.open().length >= MAX_OPEN) {
      const message = `At most ${MAX_OPEN_PER_AGENT} of your questions, and ${MAX_OPEN} in all, can wait for an answer.`
      throw new Failure('too_many_questions', message, { hint: 'Wait for an answer, or decide for yourself.' })
    }
    const question = { question: newId('question'), agent, task, text, asked_at: Date.now() }
    this.store.transaction(() => {
      this.#save(question)
      const newest = '(SELECT max(rowid) FROM questions)'
      this.store.run(`DELETE FROM questions WHERE rowid <= ${newest} - ? AND NOT ${IS_OPEN}`, KEPT_CLOSED)
      this.events.append(cause, 'question.asked', { question: question.question, agent, task, text })
    })
    return question
  }

  close(open: Question, answer: string | undefined, cause: Cause): Question {
    const closed = { ...open, answer, closed_at: Date.now() }
    const { question, agent, task, text } = closed
    this.store.transaction(() => {
      this.#save(closed)
      const kind = answer === undefined ? 'question.closed' : 'question.answered'
      this.events.append(cause, kind, { question, agent, task, text: answer ?? text })
    })
    this.store.afterCommit(() => this.closed.emit())
    return closed
  }

  /** Resolves when the question is no longer open, or `until` is aborted. */
  async outcomeOf(asked: Question, until: AbortSignal): Promise<Question> {
    while (this.#open.get(asked.question) && !until.aborted) await this.closed.next(until)
    return this.find(asked.question) ?? asked
  }

  #where(condition: string, ...values: SqlValue[]): Question[] {
    return this.store.all(questionRow, `SELECT data FROM questions WHERE ${condition} ORDER BY rowid`, ...values)
  }

  #save(saved: Question): Question {
    const sql = 'INSERT INTO questions VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data'
    this.store.run(sql, saved.question, saved.task ?? null, JSON.stringify(saved))
    this.#open.set(saved.question, saved.closed_at === undefined ? saved : undefined)
    return saved
  }
}
