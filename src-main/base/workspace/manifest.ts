import path from 'node:path'
import { z } from 'zod'
import { Failure, messageOf } from '@shared/failure'
import { parseBoundedYaml } from './bounded-yaml'
import type { ListedProject } from './project'
import { decodeText, readUserFile } from './text'
import { listOf, MAX_TOKENS, UserDocument } from './user-document'

const MANIFEST_NAMES = ['.meta.yaml', '.meta.yml', '.meta.json', '.meta']
const INVALID = 'manifest_invalid'

const names = listOf(z.string().trim()).default([])
const entrySchema = z.object(
  {
    repo: z.string().optional(),
    path: z.string().min(1).optional(),
    // No filter could select a tag with a comma in it, so `tags: a, b` can only mean two.
    tags: names.transform((tags) => tags.flatMap((tag) => tag.split(',').map((one) => one.trim())).filter(Boolean)),
    provides: names,
    depends_on: names,
  },
  'expected a repository URL or a map',
)

export interface Manifest {
  /** The file's name. */
  file: string
  projects: ListedProject[]
}

/** The manifest of one folder. A file is parsed again only when its bytes have changed. */
export class ManifestReader {
  readonly #parsed = new Map<string, { bytes: Buffer; manifest: Manifest | undefined }>()

  constructor(private readonly dir: string) {}

  read(): Manifest | undefined {
    for (const file of MANIFEST_NAMES) {
      const bytes = readUserFile(path.join(this.dir, file))
      if (!bytes) continue
      let known = this.#parsed.get(file)
      if (!known?.bytes.equals(bytes)) {
        known = { bytes, manifest: parseManifest(file, decodeText(bytes)) }
        this.#parsed.set(file, known)
      }
      if (known.manifest) return known.manifest
    }
    return undefined
  }
}

/** Gives nothing for a file of another tool. */
function parseManifest(file: string, text: string): Manifest | undefined {
  if (text.trim() === '') return undefined
  if (!/\.ya?ml$/.test(file)) requireJson(file, text)
  const document = new UserDocument(file, text, INVALID)
  const content = document.content()
  if (!(content instanceof Map) || !content.has('projects')) return undefined
  document.refuseRepeatedKeys()
  const entries: unknown = content.get('projects') ?? new Map()
  if (!(entries instanceof Map)) throw document.failure(['projects'], 'expected a map from names to repositories')
  const projects = [...entries].map(([name, value]: [unknown, unknown]) => {
    if (typeof name !== 'string' || name === '') throw document.failure(['projects'], 'a project has no name')
    const given = typeof value === 'string' ? { repo: value } : (value ?? {})
    const { depends_on: dependsOn, ...entry } = document.check(entrySchema, given, ['projects', name])
    return { ...entry, name, path: normalize(entry.path ?? name), dependsOn }
  })
  return { file, projects }
}

function requireJson(file: string, text: string): void {
  try {
    JSON.parse(text)
  } catch (error) {
    // V8 leaves the position out of some of its messages; the YAML parser finds those mistakes too.
    const position = /position (\d+)/.exec(messageOf(error))?.[1]
    const limit = { name: file, code: INVALID, maxTokens: MAX_TOKENS }
    const offset = Number(
      position ?? parseBoundedYaml(text, limit, { schema: 'json' }).errors[0]?.pos[0] ?? text.length,
    )
    const line = text.trimEnd().slice(0, offset).split('\n').length
    throw new Failure(INVALID, `${file}, line ${line}: ${messageOf(error)}`, { cause: error })
  }
}

function normalize(written: string): string {
  const normal = path.posix.normalize(written.replaceAll('\\', '/')).replace(/(.)\/$/, '$1')
  return normal === '.' ? '' : normal
}
