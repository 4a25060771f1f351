import { isDeepStrictEqual } from 'node:util'
import { folderOf, isWithin } from '@shared/paths'
import { accepts, type Declaration, type Names } from '../../projects/syntax/names/names'
import { isAtHome } from './modules'
import { codeGrammarOf, type NameBook } from './name-book'
import type { Hop, Need } from './needs'
import type { Side } from './side'

interface Versions {
  file: string
  before: Names
  after: Names
  isDeleted: boolean
}

/** Where a side took a name away, or made it ask for more. */
export interface Break {
  file: string
  name: string
}

async function versionsOf(book: NameBook, side: Side, file: string): Promise<Versions | undefined> {
  const edit = await side.editOf(file)
  const [before, after] = edit ? await Promise.all([book.of(file, edit.before), book.of(file, edit.after)]) : []
  return before && after && { file, before, after, isDeleted: !edit?.after }
}

function hasChanged(before: Declaration, after: Declaration | undefined): boolean {
  return !after?.isExported || !isDeepStrictEqual(before.signatures, after.signatures)
}

/** The exported names that an edit of `file` may have broken. */
export async function namesAtRisk(book: NameBook, side: Side, file: string): Promise<string[]> {
  const versions = await versionsOf(book, side, file)
  return [...(versions?.before.declared ?? [])]
    .filter(([name, before]) => before.isExported && hasChanged(before, versions?.after.declared.get(name)))
    .map(([name]) => name)
}

/** `price.js` may have become `price.ts` or `price/index.ts`, which the same import finds. */
function hasSuccessor({ files }: Side, file: string): boolean {
  const stem = file.replace(/(\/(index|__init__|mod))?\.\w+$/, '')
  return files.some((other) => other !== file && (other.startsWith(`${stem}.`) || other.startsWith(`${stem}/`)))
}

/** Whether the side now declares the name in another file near the module that passed it on. */
async function hasMoved(book: NameBook, side: Side, { home, name }: Hop, passer: Hop): Promise<boolean> {
  for (const file of side.files.filter(
    (one) => codeGrammarOf(one) && one !== home && isWithin(one, folderOf(passer.home)),
  )) {
    const versions = await versionsOf(book, side, file)
    if (!versions || (versions.after.declared.has(name) && !versions.before.declared.has(name))) return true
  }
  return false
}

/** How a side's changes break what a new line needs. Nothing if they do not, or if that is not sure. */
export async function breakOf(book: NameBook, side: Side, { hops, isOwn, call }: Need): Promise<Break | undefined> {
  for (const hop of hops) {
    const { home, name } = hop
    const files = side.files.filter((file) => isAtHome(file, home))
    const all = (await Promise.all(files.map((file) => versionsOf(book, side, file)))).filter(
      (one) => one !== undefined,
    )
    if (all.length < files.length) return undefined
    const source = all.find((one) => one.before.declared.has(name))
    const before = source?.before.declared.get(name)
    const after = all.map((one) => one.after.declared.get(name)).find((one) => one !== undefined)
    if (!source || !before?.isExported) {
      if (after) return undefined
      continue
    }
    const found = { file: source.file, name }
    if (after && (after.isExported || isOwn)) {
      if (call && accepts(before, call) && !accepts(after, call)) return found
      if (isDeepStrictEqual(before.forward, after.forward)) continue
      return undefined
    }
    if (source.after.isOpen || source.after.stars.length > 0) return undefined
    // Git carries an edit of a renamed file over to its new name.
    if (source.isDeleted && source.file === home && (isOwn || hasSuccessor(side, home))) return undefined
    const [passer = hop] = hops
    return passer !== hop && (await hasMoved(book, side, hop, passer)) ? undefined : found
  }
  return undefined
}
