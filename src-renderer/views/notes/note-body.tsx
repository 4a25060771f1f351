import type { ReactNode } from 'react'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'

/** Agents write notes, so nothing in a note loads or leads anywhere: an address is shown as text, and so is HTML. */
const INERT: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {href && href !== children && <span className="faint"> ({href})</span>}
    </>
  ),
  img: ({ alt }) => <span className="faint">[image: {alt}]</span>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  // The page has the first two levels.
  h1: 'h3',
  h2: 'h3',
}

export function NoteBody({ markdown }: { markdown: string }): ReactNode {
  return (
    <article className="notes-body">
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {markdown}
      </Markdown>
    </article>
  )
}
