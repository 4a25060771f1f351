import fs from 'node:fs'
import path from 'node:path'
import { namesIn } from './files'
import type { Repository } from './repository'
import { gitText, runGit } from './run'

const CONFIG = ['core.fsync=all', 'pack.threads=1', 'repack.writeBitmaps=false']
// The index goes first, since git finds a pack by it.
const PACK_FILES = ['idx', 'pack', 'rev', 'bitmap', 'promisor']

/** Merges small packs, at a cost that follows their size and not the repository's. */
export async function mergeSmallPacks(repository: Repository, signal: AbortSignal): Promise<void> {
  const folder = path.join(repository.commonDir, 'objects', 'pack')
  const names = new Set(namesIn(folder))
  const packs = (ending: string): string[] =>
    [...names].filter((name) => name.startsWith('pack-') && name.endsWith(ending)).map((name) => path.parse(name).name)
  if (packs('.promisor').length === 0)
    await runGit(repository.dir, ['repack', '-d', '-l', '-q', '-n', '--geometric=2'], { config: CONFIG, signal })
  else {
    // Before git 2.53, that command fails in a partial clone. Packs from its remote must stay apart from those made here.
    const free = packs('.idx').filter((pack) => !names.has(`${pack}.keep`) && !names.has(`${pack}.mtimes`))
    for (const isPromisor of [false, true]) {
      const kind = free.filter((pack) => names.has(`${pack}.promisor`) === isPromisor)
      await replacePacks(repository, folder, smallOnes(folder, kind), isPromisor, signal)
    }
  }
  repository.objects.release()
}

/** Leaves out the largest packs, for as long as each is over twice the size of all below it. */
function smallOnes(folder: string, packs: string[]): string[] {
  const sized = packs
    .map((pack) => ({ pack, size: fs.statSync(path.join(folder, `${pack}.pack`)).size }))
    .toSorted((a, b) => b.size - a.size)
  let below = sized.reduce((sum, { size }) => sum + size, 0)
  const first = sized.findIndex(({ size }) => size <= 2 * (below -= size))
  return first < 0 ? [] : sized.slice(first).map(({ pack }) => pack)
}

async function replacePacks(
  repository: Repository,
  folder: string,
  packs: string[],
  isPromisor: boolean,
  signal: AbortSignal,
): Promise<void> {
  if (packs.length === 0) return
  // `--missing` keeps git from fetching what the clone has left out.
  const args = ['pack-objects', '--quiet', '--stdin-packs', '--missing=allow-any', '--delta-base-offset']
  const input = packs.map((pack) => `${pack}.pack\n`).join('')
  const ids = await gitText(repository.dir, [...args, path.join(folder, 'pack')], { config: CONFIG, input, signal })
  const merged = ids.split('\n').map((id) => `pack-${id}`)
  if (isPromisor)
    for (const pack of merged) fs.writeFileSync(path.join(folder, `${pack}.promisor`), '', { flush: true })
  repository.objects.release()
  // This cache would name packs that have gone. `git repack` deletes it too.
  for (const name of namesIn(folder).filter((one) => one.startsWith('multi-pack-index')))
    fs.rmSync(path.join(folder, name), { recursive: true, force: true })
  for (const pack of packs.filter((one) => !merged.includes(one)))
    for (const ending of PACK_FILES) fs.rmSync(path.join(folder, `${pack}.${ending}`), { force: true })
}
