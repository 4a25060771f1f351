import { LRUCache } from 'lru-cache'
import { isFile } from '../../base/git/entries'
import type { Repository } from '../../base/git/repository'
import { MAX_PARSED_BYTES } from '../../projects/syntax/languages'
import { type Call, newUses, type Origin } from '../../projects/syntax/names/names'
import type { Content, FileEdit } from '../../projects/worktrees/edits/dry-run'
import { type Files, homeOf } from './modules'
import { codeGrammarOf, type NameBook } from './name-book'

// Modules that only pass names on are seldom deeper, or wider.
const MAX_HOPS = 5
const MAX_STARS = 50
const CACHED_EDITS = 5000

/** A name in the module that lies at `home`. */
export interface Hop {
  home: string
  name: string
}

/** What a new line relies on: a name as the line's file gets it, and each module that passes it on, to its source. */
export interface Need {
  file: string
  hops: Hop[]
  /** It is used in its own module, where it need not be exported. */
  isOwn: boolean
  call?: Call
}

/** The commit in which imports are looked up. */
export interface Ground {
  repository: Repository
  commit: string
}

async function contentAt({ repository: { objects }, commit }: Ground, file: string): Promise<Content | undefined> {
  const entry = await objects.entry(commit, file)
  if (!entry || !isFile(entry) || (await objects.size(entry.oid)) > MAX_PARSED_BYTES) return undefined
  return { id: entry.oid, read: () => objects.blob(entry.oid) }
}

function filesOf(ground: Ground): Files {
  return {
    has: async (file) => (await ground.repository.objects.nonFolder(ground.commit, file)) !== undefined,
    text: async (file) => (await (await contentAt(ground, file))?.read())?.toString(),
  }
}

/** Follows the imports of an edit's new lines. */
export class Needs {
  readonly #known = new LRUCache<string, Need[]>({ max: CACHED_EDITS })

  constructor(private readonly book: NameBook) {}

  async of(ground: Ground, file: string, edit: FileEdit): Promise<Need[]> {
    const key = JSON.stringify([ground.commit, file, edit.before?.id, edit.after?.id])
    let needs = this.#known.get(key)
    if (!needs) this.#known.set(key, (needs = await this.#read(ground, file, edit)))
    return needs
  }

  async #read(ground: Ground, file: string, edit: FileEdit): Promise<Need[]> {
    const [before, after] = await Promise.all([this.book.of(file, edit.before), this.book.of(file, edit.after)])
    const uses = before && after ? newUses(before.uses, after.uses) : []
    const needs: Need[] = []
    for (const use of new Map(uses.map((one) => [JSON.stringify([one.from, one.name, one.call]), one])).values()) {
      const hops = await this.#trace(ground, file, use, MAX_HOPS)
      if (hops.length > 0) needs.push({ file, hops, isOwn: use.from === '', call: use.call })
    }
    return needs
  }

  /** Empty if no module on the way has the name. */
  async #trace(ground: Ground, file: string, { from, name }: Origin, left: number): Promise<Hop[]> {
    const grammar = codeGrammarOf(file)
    const home = grammar && left > 0 ? await homeOf(grammar, file, from, filesOf(ground)) : undefined
    if (home === undefined) return []
    if (grammar === 'go' || from === '') return [{ home, name }]
    const names = await this.book.of(home, await contentAt(ground, home))
    const declaration = names?.declared.get(name)
    if (declaration) {
      const further = declaration.forward ? await this.#trace(ground, home, declaration.forward, left - 1) : []
      return [{ home, name }, ...further]
    }
    for (const star of names?.stars.slice(0, MAX_STARS) ?? []) {
      const further = await this.#trace(ground, home, { from: star, name }, left - 1)
      if (further.length > 0) return [{ home, name }, ...further]
    }
    return []
  }
}
