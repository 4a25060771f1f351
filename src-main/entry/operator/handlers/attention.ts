import type { AttentionParts } from '../../../supervision/attention/parts'
import type { UsageBook } from '../../../supervision/steering/usage-book'
import type { TaskBoard } from '../../../supervision/tasks/board'
import type { Feeds, Handlers } from '../dispatcher'

export function attentionHandlers(parts: AttentionParts, board: TaskBoard, usage: UsageBook): Handlers {
  const { list, digests, questions, answering, budgets } = parts
  return {
    'attention.list': () => list.list(),
    'attention.dismiss': ({ keys }, { cause }) => list.dismiss(keys, cause),
    async 'attention.status'() {
      const needs_you = await list.list()
      const counts: Record<string, number> = {}
      for (const { status } of board.rows()) counts[status] = (counts[status] ?? 0) + 1
      return { needs_you, counts, usage: usage.list().total }
    },
    'attention.since': ({ since }) => digests.since(since),
    'attention.looked': (_, { cause }) => digests.looked(cause),
    'questions.list': ({ task }) => (task === undefined ? questions.open() : questions.ofTask(board.task(task).id)),
    'questions.answer': ({ id, text }, { cause }) => answering.answer(id, text, cause),
    'budgets.extend': ({ task }, { cause }) => budgets.extend(task, cause),
  }
}

export function attentionFeeds({ list }: AttentionParts): Feeds {
  return {
    attention(_, subscriber) {
      subscriber.signal.addEventListener(
        'abort',
        list.changed.listen((news) => subscriber.push(news)),
      )
      subscriber.push({ count: list.count, fresh: [] })
    },
  }
}
