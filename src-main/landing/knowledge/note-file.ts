import { LineCounter, stringify } from 'yaml'
import { z } from 'zod'
import { messageOf } from '@shared/failure'
import { parseBoundedYaml } from '../../base/workspace/bounded-yaml'
import { cleanPath } from '../../base/workspace/clean-path'
import { listOf } from '../../base/workspace/user-document'

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|$)/s
export const MAX_NOTE_PATHS = 50
const FRONT_MATTER_LIMIT = { name: 'It', code: 'too_large', maxTokens: 5000 }

const words = z.union([z.string(), z.number()]).transform(String)
const frontMatterSchema = z.object({
  title: words.nullish(),
  paths: listOf(z.string()).nullish(),
  promoted: z.union([z.boolean(), z.stringbool()]).nullish(),
  author: words.nullish(),
  updated: words.nullish(),
  versions: z.record(z.string(), z.string().nullable()).nullish(),
})

export interface NoteFile {
  title?: string
  body: string
  paths: string[]
  promoted: boolean
  author?: string
  updatedAt?: number
  /** The object id that each path had when the note was written; null if there was no such file. */
  versions: ReadonlyMap<string, string | null>
  /** All of the front matter, so that a rewrite keeps the keys that people added. */
  fields: Record<string, unknown>
  problem?: string
}

function withoutFrontMatter(body: string): NoteFile {
  const [, title] = /^# +(.+)$/m.exec(body) ?? []
  return { title: title?.trim(), body, paths: [], promoted: false, versions: new Map(), fields: {} }
}

function parseFrontMatter(yaml: string): unknown {
  const lineCounter = new LineCounter()
  const document = parseBoundedYaml(yaml, FRONT_MATTER_LIMIT, { logLevel: 'error', lineCounter })
  const [error] = document.errors
  if (error) throw new Error(`${error.message} at line ${lineCounter.linePos(error.pos[0]).line}`)
  return document.toJS()
}

/** Front matter is optional. If it cannot be read, the whole file is the body and `problem` says why. */
export function parseNote(text: string): NoteFile {
  const [head = '', yaml = ''] = FRONT_MATTER.exec(text) ?? []
  const bare = withoutFrontMatter(text.slice(head.length).replace(/\n$/, ''))
  try {
    const fields = z.record(z.string(), z.unknown()).parse(parseFrontMatter(yaml) ?? {})
    const { title, paths, promoted, author, updated, versions } = frontMatterSchema.parse(fields)
    if (paths && paths.length > MAX_NOTE_PATHS) throw new Error(`It has more than ${MAX_NOTE_PATHS} paths.`)
    return {
      title: title ?? bare.title,
      body: bare.body,
      paths: (paths ?? []).map(cleanPath),
      promoted: promoted ?? false,
      author: author ?? undefined,
      updatedAt: Date.parse(updated ?? '') || undefined,
      versions: new Map(Object.entries(versions ?? {})),
      fields,
    }
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error).replace(/^✖ /, '') : messageOf(error)
    const problem = `Its front matter cannot be read: ${why.replace(/\s+/g, ' ').slice(0, 200)}`
    return { ...withoutFrontMatter(text), problem }
  }
}

export function formatNote(fields: Record<string, unknown>, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0, blockQuote: false })}---\n${body}\n`
}
