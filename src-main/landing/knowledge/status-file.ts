import { stripVTControlCharacters } from 'node:util'
import { readMarks, statusOfLabel, type TaskStatus } from './status-words'

const MAX_LINE_LENGTH = 500
const BULLET = /^(\s*)(?:[-*+•]\s+|[-*+](?=\[)|\d+[.)]\s+)(.*)$/
const TABLE_RULE = /^(?=.*\|)[\s|:]*-[\s|:-]*$/
const STATUS_COLUMN = /^(status|state|progress|done\??|completed?\??)$/i
const TITLE_COLUMN = /^(tasks?|title|name|item|feature|description|summary|what|work|milestone)\b/i
const OWNER_COLUMN = /^(owners?|assignees?|assigned( to)?|who|agent)$/i

export interface Task {
  status: TaskStatus
  /** Counted from 1. */
  line: number
  title: string
  owner?: string
}

function plain(text: string): string {
  return text.replace(/^(\*\*|__)(.+)\1$/, '$2').trim()
}

/** The file's lines, without colour codes, and with front matter, comments and code blanked out. */
function proseLines(text: string): string[] {
  const blank = (found: string): string => found.replace(/[^\n]+/g, '')
  const lines = stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/^---\n\w+:.*?\n---\n/s, blank)
    .replace(/^ *<!--.*?(-->|(?!.))/gms, blank)
    .split('\n')
  let fence: string | undefined
  return lines.map((whole) => {
    const line = whole.slice(0, MAX_LINE_LENGTH).replaceAll('\u00a0', ' ')
    const [, mark] = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line) ?? []
    const inCode = fence !== undefined || mark !== undefined
    if (fence === undefined) fence = mark
    else if (mark?.startsWith(fence)) fence = undefined
    return inCode ? '' : line.replace(/<!--.*?-->|^(\s*>)+ ?/g, '').trimEnd()
  })
}

function cellsOf(line: string): string[] {
  const cells = line.replace(/^\s*\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/)
  return cells.map((cell) => plain(cell.trim().replaceAll('\\|', '|')))
}

function readRow(header: string[], cells: string[], around: TaskStatus | undefined): Omit<Task, 'line'> | undefined {
  const named = header.findIndex((name) => STATUS_COLUMN.test(name))
  const column = named >= 0 ? named : cells.findIndex((cell) => statusOfLabel(cell))
  const titled = header.findIndex((name) => TITLE_COLUMN.test(name))
  const marked = readMarks(cells[titled] ?? cells.find((cell, at) => at !== column && /\p{L}/u.test(cell)) ?? '')
  const cell = cells[column] ?? ''
  const ticked = /^(x|y|yes|true)$/i.test(cell) ? 'done' : undefined
  const fallback = around ?? (named >= 0 ? 'todo' : undefined)
  const status = statusOfLabel(cell) ?? readMarks(cell).status ?? ticked ?? marked.status ?? fallback
  const owner = cells[header.findIndex((name) => OWNER_COLUMN.test(name))]
  return status && { status, title: marked.title, ...(owner && /\p{L}/u.test(owner) && { owner }) }
}

function headingAt(lines: readonly string[], index: number): { level: number; text: string } | undefined {
  const line = lines[index] ?? ''
  const [, hashes, text = ''] = /^ {0,3}(#{1,6})\s*([^\d#].*|\s\d.*)$/.exec(line) ?? []
  if (hashes) return { level: hashes.length, text: text.replace(/ #+$/, '').trim() }
  if (line === '' || BULLET.test(line)) return undefined
  const [, rule] = /^(=|-)\1{2,}$/.exec(lines[index + 1] ?? '') ?? []
  if (rule) return { level: rule === '=' ? 1 : 2, text: line }
  // A label on a line of its own, such as "Done:" or "**Next**", ranks below every heading.
  return /^(\*\*[^*]+\*\*:?|[^:|[]+:)$/.test(line) ? { level: 7, text: line } : undefined
}

/** The tasks of a STATUS.md: check boxes, table rows, and lines with a status word, an emoji or a status heading. */
export function parseStatusFile(text: string): Task[] {
  const lines = proseLines(text)
  const tasks: Task[] = []
  let headings: { level: number; line: number; title: string; status?: TaskStatus }[] = []
  let header: string[] | undefined
  let taskIndent = Infinity
  const add = (line: number, task: Partial<Task> | undefined): void => {
    const title = plain(task?.title ?? '')
    // A title that is itself a status belongs to a legend.
    if (task?.status && /[\p{L}\d]/u.test(title) && !statusOfLabel(title))
      tasks.push({ ...task, status: task.status, title, line })
  }
  for (const [index, line] of lines.entries()) {
    const around = headings.findLast((heading) => heading.status)?.status
    if (!line.includes('|')) header = undefined
    if (TABLE_RULE.test(line)) continue
    if (header) add(index + 1, readRow(header, cellsOf(line), around))
    else if (line.includes('|') && TABLE_RULE.test(lines[index + 1] ?? '')) header = cellsOf(line)
    if (header || line === '') continue

    const heading = headingAt(lines, index)
    const [, indent = '', item] = BULLET.exec(line) ?? []
    const content = (item ?? line).trim()
    const [, stated] = /^[*_]*(?:status|state)[*_]*:[*_]*\s*(.+)$/i.exec(content) ?? []
    if (heading) {
      const status = statusOfLabel(heading.text)
      const marked = readMarks(heading.text)
      if (!status && heading.level > 1) add(index + 1, marked)
      const outer = headings.filter(({ level }) => level < heading.level)
      headings = [...outer, { level: heading.level, line: index + 1, title: marked.title, status }]
      taskIndent = Infinity
    } else if (stated) {
      // "Status: done" speaks of the heading above it, unless that is the file's title.
      const above = headings.at(-1)
      if (above && above.level > 1 && tasks.at(-1)?.line !== above.line)
        add(above.line, { title: above.title, status: statusOfLabel(stated) ?? readMarks(stated).status })
    } else if (!/^[*_]*(legend|key)\b[*_]*:/i.test(content)) {
      const marked = readMarks(content)
      // An unmarked item below another is a detail of that one.
      const listed = item !== undefined && indent.length <= taskIndent && !/^\W*(none|nothing|n\/a)?\W*$/i.test(item)
      if (listed) taskIndent = indent.length
      const inherits = listed && (!marked.status || (marked.status === 'todo' && around !== 'done'))
      add(index + 1, { ...marked, status: (inherits && around) || marked.status })
    }
  }
  return tasks
}
