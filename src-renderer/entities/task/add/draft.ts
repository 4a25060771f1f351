import { reachable, roundsOf } from '@shared/dependencies'
import type { TaskRequest } from '@shared/tasks'

const KEY = /^\[?([A-Z][A-Z0-9]*-\d+|#\d+)(?:\]|:)\s/

/** A task that has not been added yet. `after` holds the ids of other drafts, and of tasks that exist. */
export interface Draft {
  task: string
  text: string
  after: string[]
}

/** A ticket id that opens a task, as in `BILL-42: round the totals`, is its task key. */
export function keyIn(text: string): string | undefined {
  return KEY.exec(text.trim())?.[1]
}

let lastId = 0

/** The drafts for a list that has been edited. The order stays with each item that was moved or reworded. */
export function redraft(before: readonly Draft[], texts: readonly string[]): Draft[] {
  const left = [...before]
  const same = texts.map((text) => {
    const index = left.findIndex((draft) => draft.text === text)
    return index < 0 ? undefined : left.splice(index, 1)[0]
  })
  const reworded = texts.length === before.length
  const drafts = texts.map((text, index) => ({
    ...(same[index] ?? (reworded ? left.shift() : undefined) ?? { task: `draft ${++lastId}`, after: [] }),
    text,
  }))
  const removed = new Set(left.map(({ task }) => task))
  return drafts.map((draft) => ({ ...draft, after: draft.after.filter((task) => !removed.has(task)) }))
}

/** The places, counted from 1, of the drafts that come after themselves. */
export function cycleIn(drafts: readonly Draft[]): number[] {
  const ids = new Set(drafts.map(({ task }) => task))
  const needs = new Map(drafts.map(({ task, after }) => [task, after.filter((other) => ids.has(other))]))
  const ordered = new Set(roundsOf(needs).flat())
  return drafts.flatMap(({ task, after }, index) =>
    !ordered.has(task) && reachable(needs, after).has(task) ? [index + 1] : [],
  )
}

export function requestsFor(drafts: readonly Draft[]): Pick<TaskRequest, 'task' | 'task_key' | 'after'>[] {
  const places = new Map(drafts.map(({ task }, index) => [task, index]))
  return drafts.map(({ text, after }) => ({
    task: text,
    task_key: keyIn(text),
    after: after.map((task) => places.get(task) ?? task),
  }))
}
