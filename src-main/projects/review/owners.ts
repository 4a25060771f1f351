import { LRUCache } from 'lru-cache'
import { Failure } from '@shared/failure'
import { foldersAbove, joinPath } from '@shared/paths'
import { isFile } from '../../base/git/entries'
import type { Objects } from '../../base/git/objects'
import type { Repository } from '../../base/git/repository'
import { decodeText } from '../../base/workspace/text'
import { codeownersOf, parseCodeowners } from './codeowners'
import { parseOwnersFile } from './owners-file'

// GitHub's own limit for CODEOWNERS.
const MAX_FILE_BYTES = 3 << 20
// A file for every folder of a large repository.
const MAX_CACHED_BYTES = 8 << 20

/** Reads a kind of file at a commit, and parses each version of it once. */
function cachedReader<Parsed extends object>(
  parse: (text: string) => Parsed,
): (objects: Objects, commit: string | null, path: string) => Promise<Parsed | undefined> {
  const cache = new LRUCache<string, Parsed>({ maxSize: MAX_CACHED_BYTES })
  return async (objects, commit, path) => {
    const entry = await objects.entry(commit, path)
    if (!entry || !isFile(entry)) return undefined
    const known = cache.get(entry.oid)
    if (known) return known
    const size = (await objects.info(entry.oid))?.size ?? 0
    if (size > MAX_FILE_BYTES)
      throw new Failure('too_large', `The owners file ${path} is larger than the limit of ${MAX_FILE_BYTES} bytes.`)
    const parsed = parse(decodeText(await objects.blob(entry.oid)))
    cache.set(entry.oid, parsed, { size: size + entry.oid.length })
    return parsed
  }
}

const readOwnersFile = cachedReader(parseOwnersFile)
const readCodeowners = cachedReader(parseCodeowners)

/** Where GitHub and GitLab look, in their order. The first that exists is the only one read. */
const CODEOWNERS_READERS = Object.entries({
  '.github/CODEOWNERS': readCodeowners,
  CODEOWNERS: readCodeowners,
  'docs/CODEOWNERS': readCodeowners,
  '.gitlab/CODEOWNERS': cachedReader((text) => parseCodeowners(text, true)),
})

export function isOwnersFile(path: string): boolean {
  return /(^|\/)(CODE)?OWNERS$/.test(path)
}

/**
 * Who owns a file of a repository at `commit`, nearest first. The file need not exist. CODEOWNERS counts as lying above
 * every OWNERS file, so `noparent` shuts it out too.
 */
export async function ownersOf({ objects }: Repository, commit: string | null, file: string): Promise<string[]> {
  const names: string[] = []
  for (const folder of ['', ...foldersAbove(file)].toReversed()) {
    const owners = await readOwnersFile(objects, commit, joinPath(folder, 'OWNERS'))
    for (const name of owners?.names ?? []) names.push(name)
    if (owners?.noParent) return [...new Set(names)]
  }
  for (const [location, read] of CODEOWNERS_READERS) {
    const rules = await read(objects, commit, location)
    if (rules) return [...new Set([...names, ...codeownersOf(rules, file)])]
  }
  return [...new Set(names)]
}
