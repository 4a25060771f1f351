const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/
const KEY = /^\[?([A-Z][A-Z0-9]*-\d+|#\d+)(?:\]|:)\s/

export interface Task {
  task: string
  task_key?: string
}

/** A ticket id that opens a task, as in `BILL-42: round the totals`, is its task key. */
export function taskFrom(text: string): Task {
  const task = text.trim()
  return { task, task_key: KEY.exec(task)?.[1] }
}

/** A task a line, however the list was pasted: bullets, numbers and check boxes are left out. */
export function tasksFrom(list: string): Task[] {
  return list
    .split(/\r\n?|\n/)
    .map((line) => taskFrom(line.replace(BULLET, '')))
    .filter(({ task }) => task !== '')
}
