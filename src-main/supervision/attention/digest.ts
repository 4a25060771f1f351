import { z } from 'zod'
import type { Digest } from '@shared/api/attention'
import type { Cause } from '@shared/events'
import { keyedTitle } from '@shared/sentences'
import type { TaskStatus } from '@shared/tasks'
import type { Foundation } from '../../coordination/foundation'
import type { Questions } from '../steering/questions'
import type { UsageBook } from '../steering/usage-book'
import type { TaskBoard } from '../tasks/board'

interface DigestParts extends Foundation<'store' | 'events'> {
  board: TaskBoard
  questions: Questions
  usage: UsageBook
}

/** What has become of tasks since the operator last looked. */
export class Digests {
  constructor(private readonly parts: DigestParts) {}

  since(time: number | undefined): Digest {
    const { store, board, questions, usage } = this.parts
    const since = time ?? store.get(z.object({ at: z.number() }), 'SELECT at FROM last_look')?.at ?? 0
    const rows = board
      .rows()
      .filter(({ updated_at }) => updated_at > since)
      .sort((a, b) => b.updated_at - a.updated_at)
    const having = (wanted: TaskStatus): Digest['landed'] =>
      rows
        .filter(({ status }) => status === wanted)
        .map((row) => ({ task: row.task, title: keyedTitle(row), at: row.updated_at }))
    return {
      since,
      landed: having('landed'),
      unlanded: having('unlanded'),
      failed: having('failed'),
      no_change: having('no_change'),
      asked: questions.askedSince(since).toReversed(),
      usage: usage.since(since),
    }
  }

  looked(cause: Cause): void {
    const { store, events } = this.parts
    store.transaction(() => {
      store.run('DELETE FROM last_look')
      store.run('INSERT INTO last_look VALUES (?)', Date.now())
      events.append(cause, 'attention.looked', {})
    })
  }
}
