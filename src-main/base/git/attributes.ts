import fs from 'node:fs'
import path from 'node:path'
import { foldersAbove, joinPath } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { Moment } from '../async/moment'
import { stagedBlobs } from './checkout-files'
import { type GitConfig, userGitFile } from './config'
import { readStateFile, withScratchFolder } from './files'
import type { Repository } from './repository'
import { gitFields, runGit } from './run'

const ATTRIBUTES = '.gitattributes'
const REWRITES_ANY_BYTE = /\b(filter=|ident\b|working-tree-encoding=)/
const attributeTexts = new LRUCache<string, string>({ maxSize: 1 << 20, sizeCalculation: (text) => text.length + 1 })
const outsideRules = Moment.ofOneTurn<string>()

/** The attributes files that no commit holds, as one text. */
function rulesOutside({ commonDir }: Repository, config: GitConfig): string {
  return outsideRules.get(commonDir, () =>
    [config.file('core.attributesfile') ?? userGitFile('attributes'), `${commonDir}/info/attributes`]
      .flatMap((file) => (fs.existsSync(file) && readStateFile(file)) || [])
      .join('\n'),
  )
}

/** Every attributes file that could apply to `files`, as one text. */
async function rulesFor(
  repository: Repository,
  config: GitConfig,
  base: string | null,
  files: ReadonlyMap<string, Buffer>,
): Promise<string> {
  const texts: (string | undefined)[] = [rulesOutside(repository, config)]
  for (const folder of new Set(['', ...[...files.keys()].flatMap(foldersAbove)])) {
    const file = joinPath(folder, ATTRIBUTES)
    texts.push(files.get(file)?.toString())
    const oid = (await repository.objects.entry(base, file))?.oid
    if (!oid) continue
    const text = attributeTexts.get(oid) ?? (await repository.objects.blob(oid)).toString()
    attributeTexts.set(oid, text)
    texts.push(text)
  }
  return texts.filter(Boolean).join('\n')
}

/**
 * The blob ids that `git add` gives `files` on top of `base`, for when line-end rules or filters may rewrite them.
 * Resolves to `undefined`, starting no process, when they would be stored as they are.
 */
export async function addWithAttributes(
  repository: Repository,
  base: string | null,
  files: ReadonlyMap<string, Buffer>,
): Promise<Map<string, string> | undefined> {
  const config = await repository.config()
  const rules = await rulesFor(repository, config, base, files)
  const convertsLineEnds = rules !== '' || config.isOn('core.autocrlf')
  const hasCarriageReturn = (): boolean => [...files.values()].some((content) => content.includes('\r'))
  if (files.size === 0 || !(REWRITES_ANY_BYTE.test(rules) || (convertsLineEnds && hasCarriageReturn())))
    return undefined

  return withScratchFolder(async (scratch) => {
    const tree = path.join(scratch, 'tree')
    for (const [file, content] of files) {
      await fs.promises.mkdir(path.dirname(path.join(tree, file)), { recursive: true })
      await fs.promises.writeFile(path.join(tree, file), content)
    }
    const options = {
      env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: tree, GIT_INDEX_FILE: path.join(scratch, 'index') },
      config: ['core.fsync=all', 'core.safecrlf=false', 'core.sparseCheckout=false', 'core.splitIndex=false'],
    }
    // Git reads the attributes files that the folder lacks from this index.
    await runGit(tree, ['read-tree', await repository.treeish(base)], options)
    const input = [...files.keys()].join('\0')
    await runGit(tree, ['update-index', '--add', '--replace', '-z', '--stdin'], { ...options, input })
    return new Map([...(await stagedBlobs(tree, options))].filter(([file]) => files.has(file)))
  })
}

/** The files that git does not merge as plain text, because the checkout's attributes or the config name a driver. */
export async function filesWithDriver(repository: Repository, files: readonly string[]): Promise<Set<string>> {
  const config = await repository.config()
  const input = files.join('\0')
  // For each file: its name, the attribute's, and the value.
  const fields = await gitFields(repository.dir, ['check-attr', '-z', '--stdin', 'merge'], { input })
  const hasDriver = (_: string, index: number): boolean => {
    const value = fields[index * 3 + 2]
    const name = (value === 'unspecified' ? config.get('merge.default') : value) ?? 'text'
    return ['unset', 'binary', 'union'].includes(name) || config.get(`merge.${name}.driver`) !== undefined
  }
  return new Set(files.filter(hasDriver))
}
