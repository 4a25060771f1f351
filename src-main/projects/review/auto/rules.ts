import { isUtf8 } from 'node:buffer'
import { LRUCache } from 'lru-cache'
import picomatch from 'picomatch'
import { joinPath } from '@shared/paths'
import type { OpenProject } from '../../../coordination/targets'
import { type Entry, isBinary, isFile, MODE } from '../../../base/git/entries'
import type { Objects } from '../../../base/git/objects'
import type { SettingsValues } from '../../../base/workspace/settings-file'
import { isOwnersFile } from '../owners'
import { isCommentOnly } from './comment-only'
import { isWhitespaceOnly } from './whitespace-only'

const DEFAULT_DOCS = ['**/*.{md,markdown,rst,adoc}', 'docs/**/*.txt']
// Parsing holds up the host, for about a tenth of a second at this size.
const MAX_COMPARED_BYTES = 256 << 10
const TEXT_RULES = { whitespace_only: isWhitespaceOnly, comment_only: isCommentOnly }

type ReviewSettings = SettingsValues['review']
type AutoRule = ReviewSettings['auto'][number]

/** One file's change, by its path in the project. */
export interface FileEdit {
  path: string
  before: Entry | undefined
  after: Entry | undefined
}

/** The rules by which a change needs nobody's approval, for one version of the settings. */
export class AutoRules {
  readonly #rules: readonly AutoRule[]
  readonly #isDoc: (path: string) => boolean
  /** A changeset is judged at every pass through the queue. */
  readonly #compared = new LRUCache<string, { rule?: AutoRule }>({ max: 10_000 })

  constructor({ auto, docs = DEFAULT_DOCS }: ReviewSettings) {
    const globs = docs.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean)
    const isExcluded = (glob: string): boolean => glob.startsWith('!')
    const withContents = (glob: string): string[] => (/[*?]/.test(glob) ? [glob] : [glob, `${glob}/**`])
    const ignore = globs.filter(isExcluded).flatMap((glob) => withContents(glob.slice(1)))
    const matches = picomatch(globs.filter((glob) => !isExcluded(glob)).flatMap(withContents), { dot: true, ignore })
    this.#rules = auto
    this.#isDoc = (path) => matches(path)
  }

  /** `blobs` holds the contents that git does not have yet. */
  async ruleFor(
    project: OpenProject,
    edit: FileEdit,
    blobs: ReadonlyMap<string, Buffer>,
  ): Promise<AutoRule | undefined> {
    const { path, before, after } = edit
    const keepsMode = !after || after.mode === (before?.mode ?? MODE.file)
    if (isOwnersFile(path) || !keepsMode || (before && !isFile(before))) return undefined
    if (this.#rules.includes('docs_only') && [path, joinPath(project.path, path)].some(this.#isDoc)) return 'docs_only'
    const rules = this.#rules.filter((rule) => rule !== 'docs_only')
    if (!before || !after || rules.length === 0) return undefined

    const key = `${before.oid} ${after.oid} ${path}`
    const known = this.#compared.get(key)
    if (known) return known.rule
    const [old, next] = await Promise.all(
      [before, after].map(({ oid }) => textOf(project.repository.objects, oid, blobs)),
    )
    const rule = rules.find((name) => old !== undefined && next !== undefined && TEXT_RULES[name](path, old, next))
    this.#compared.set(key, { rule })
    return rule
  }
}

async function textOf(objects: Objects, oid: string, blobs: ReadonlyMap<string, Buffer>): Promise<string | undefined> {
  const size = blobs.get(oid)?.length ?? (await objects.info(oid))?.size ?? Infinity
  if (size > MAX_COMPARED_BYTES) return undefined
  const content = blobs.get(oid) ?? (await objects.blob(oid))
  return isUtf8(content) && !isBinary(content) ? content.toString() : undefined
}
