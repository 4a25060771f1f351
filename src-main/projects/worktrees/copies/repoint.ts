import fs from 'node:fs'
import path from 'node:path'
import { isBinary } from '../../../base/git/entries'

/** A folder of the user's, and the folder that stands for it in a worktree. */
export interface Move {
  from: string
  to: string
}

// Where installers write absolute paths: launch scripts, and the files of an editable Python install.
const HOLDS_PATHS = /\/(\.?bin|Scripts)\/[^/]+$|\/site-packages\/[^/]+\.(pth|egg-link|py)$|\/direct_url\.json$/
const MAX_TEXT_BYTES = 1 << 20

/** Replaces each moved folder in a text, also as Python and JSON quote it. A longer name that begins alike stays. */
export function pathReplacer(moves: readonly Move[]): (text: string) => string {
  const quoted = (folder: string): string => folder.replaceAll('\\', '\\\\')
  const spellings = new Map<string, string>()
  for (const { from, to } of moves) spellings.set(quoted(from), quoted(to)).set(from, to)
  const longestFirst = [...spellings.keys()].toSorted((a, b) => b.length - a.length)
  const choices = longestFirst.map((from) => from.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')
  const pattern = new RegExp(`(?<![\\w.-])(${choices})(?=[/\\\\"'\\s:;]|$)`, 'g')
  return (text) => text.replace(pattern, (found) => spellings.get(found) ?? found)
}

/** Makes a copied folder lead to the worktree wherever it led to the checkout, whose code would be run and tested. */
export async function repoint(copy: string, moves: readonly Move[]): Promise<void> {
  const replace = pathReplacer(moves)
  const folders = [copy]
  for (const folder of folders) {
    for (const entry of await fs.promises.readdir(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name)
      if (entry.isDirectory()) folders.push(file)
      else if (entry.isSymbolicLink()) await repointLink(file, replace)
      // Two folders must not pass for the same linked worktree.
      else if (entry.name === '.git') await fs.promises.rm(file)
      else if (HOLDS_PATHS.test(file.replaceAll(path.sep, '/'))) await repointText(file, replace)
    }
  }
}

async function repointLink(link: string, replace: (text: string) => string): Promise<void> {
  const target = await fs.promises.readlink(link)
  // An interpreter that is kept in the checkout and not copied is still needed there.
  if (replace(target) === target || /^python[\d.]*$/.test(path.basename(link))) return
  await fs.promises.rm(link)
  await fs.promises.symlink(replace(target), link, 'junction')
}

async function repointText(file: string, replace: (text: string) => string): Promise<void> {
  const { size, mode } = await fs.promises.stat(file)
  const bytes = size <= MAX_TEXT_BYTES ? await fs.promises.readFile(file) : undefined
  if (!bytes || isBinary(bytes)) return
  const text = bytes.toString()
  if (replace(text) === text) return
  // The file may be read-only.
  await fs.promises.rm(file)
  await fs.promises.writeFile(file, replace(text), { mode })
}
