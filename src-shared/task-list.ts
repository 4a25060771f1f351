import { fromMarkdown } from 'mdast-util-from-markdown'

const CHECK_BOX = /^\[([ xX])\](?:\s+|$)/
// Text that was copied from a terminal or a web page brings these along, and they would hide a bullet.
const INVISIBLE = /\uFEFF|\u200B|\u001B\[[\d;]*m/g
const NO_BREAK_SPACE = /[\u00A0\u202F]/g

/** The source of each item of the outermost lists, without its bullet and its indent. */
function itemsOf(markdown: string): string[] {
  const items = fromMarkdown(markdown).children.flatMap((node) => (node.type === 'list' ? node.children : []))
  return items.map(({ children: [first], position }) => {
    const start = first?.position?.start
    if (!start) return ''
    const indent = new RegExp(`\n(?: {1,${start.column - 1}}|\t)`, 'g')
    return markdown.slice(start.offset, position?.end.offset).replace(indent, '\n')
  })
}

/**
 * A task for each item of a Markdown list, with all that is indented below that item. Ticked items are done, and are
 * left out, as is the text around the list. A text with no list has a task on each line.
 */
export function tasksInList(text: string): string[] {
  const lines = text
    .replace(INVISIBLE, '')
    .replace(NO_BREAK_SPACE, ' ')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
  // Copied from a nested list or a document, the whole may be indented, and have bullets that are not Markdown's.
  const margin = new RegExp(`^[ \t]{0,${lines.find((line) => line.trim())?.search(/\S/) ?? 0}}`)
  const plain = lines.map((line) => line.replace(margin, '').replace(/^•\s/, '- '))
  const items = itemsOf(plain.join('\n'))
  return (items.length > 0 ? items : plain.filter((line) => !/^#+\s/.test(line)))
    .filter((item) => CHECK_BOX.exec(item)?.[1]?.toLowerCase() !== 'x')
    .map((item) => item.replace(CHECK_BOX, '').trim())
    .filter((task) => task !== '')
}
