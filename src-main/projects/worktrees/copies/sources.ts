import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { foldersAbove, joinPath } from '@shared/paths'
import picomatch from 'picomatch'
import { namesIn, statIfPresent, withScratchFolder } from '../../../base/git/files'
import { ignoredFolders } from '../../../base/git/ls-files'
import { gitFields } from '../../../base/git/run'
import { decodeText, readUserFile } from '../../../base/workspace/text'
import { INSTALLED } from '../../../base/workspace/watching/tree-watch'

const INCLUDE_FILE = '.worktreeinclude'
// Enough for every package of a copied node_modules, and few enough to look at when a task starts.
const MAX_STAMPED = 2000
// Running a program writes these, which changes nothing that a copy needs.
const CACHE = /(^|\/)(__pycache__|node_modules\/\.(cache|vite[\w-]*|tmp))$/

/** The files and folders of a checkout that a new worktree gets: those of `patterns`, and of `.worktreeinclude`. */
export async function sourcesIn(dir: string, patterns: readonly string[]): Promise<string[]> {
  const found = await Promise.all([included(dir), ...patterns.map((pattern) => expand(dir, pattern))])
  const all = new Set(found.flat())
  return [...all].filter((source) => !foldersAbove(source).some((folder) => all.has(folder))).toSorted()
}

/** Changes when one of the `sources` does. In a large folder, only the entries nearest to its top count. */
export function stampOf(dir: string, sources: readonly string[]): string {
  const entries = [...sources]
  const lines: string[] = []
  for (const inner of entries) {
    const stats = statIfPresent(path.join(dir, inner))
    lines.push(stats?.isDirectory() ? inner : `${inner} ${stats?.size} ${stats?.ctimeMs}`)
    if (!stats?.isDirectory() || entries.length >= MAX_STAMPED) continue
    for (const name of namesIn(path.join(dir, inner)).toSorted().slice(0, MAX_STAMPED))
      if (!CACHE.test(`${inner}/${name}`)) entries.push(`${inner}/${name}`)
  }
  return hash('sha256', lines.join('\0'))
}

/** The paths below `dir` that a pattern names. Any of its parts may hold wildcards, and `**` is any number of folders. */
async function expand(dir: string, pattern: string): Promise<string[]> {
  const parts = pattern.split(/[/\\]/).filter((name) => name !== '' && name !== '.')
  while (parts.at(-1) === '**') parts.pop()
  let found = ['']
  for (const part of parts) {
    const matches = picomatch(part, { dot: true, nonegate: true })
    const next = new Set<string>()
    const folders = found.filter((inner) => statIfPresent(path.join(dir, inner))?.isDirectory())
    for (const folder of folders) {
      if (part === '**') await addFolders(dir, folder, next)
      else
        for (const name of await fs.promises.readdir(path.join(dir, folder)).catch(() => []))
          if (name !== '.git' && (name === part || matches(name))) next.add(joinPath(folder, name))
    }
    found = [...next]
  }
  return found.filter(Boolean)
}

/** Adds `folder` and those below it. Installed packages, links and other checkouts are not entered. */
async function addFolders(dir: string, folder: string, found: Set<string>): Promise<void> {
  if (found.has(folder)) return
  const entries = await fs.promises.readdir(path.join(dir, folder), { withFileTypes: true }).catch(() => [])
  if (folder !== '' && entries.some(({ name }) => name === '.git')) return
  found.add(folder)
  const below = entries.filter((entry) => entry.isDirectory() && entry.name !== '.git' && !INSTALLED.test(entry.name))
  await Promise.all(below.map(({ name }) => addFolders(dir, joinPath(folder, name), found)))
}

/** What git ignores and `.worktreeinclude` names. That file is written like `.gitignore`. */
async function included(dir: string): Promise<string[]> {
  const bytes = readUserFile(path.join(dir, INCLUDE_FILE))
  if (!bytes) return []
  const rules = decodeText(bytes)
  const list = async (...args: string[]): Promise<string[]> =>
    gitFields(dir, ['ls-files', '-z', '--others', '--ignored', ...args])
  const listed = await withScratchFolder(async (scratch) => {
    await fs.promises.writeFile(path.join(scratch, INCLUDE_FILE), rules)
    return list('--directory', `--exclude-from=${path.join(scratch, INCLUDE_FILE)}`)
  })
  // A rule such as `.env` also matches files of installed packages.
  const isMeant = (inner: string): boolean => rules.includes(INSTALLED.exec(inner)?.[2] ?? '')
  const named = listed.map((entry) => entry.replace(/\/$/, '')).filter(isMeant)
  if (named.length === 0) return []
  const ignored = await ignoredFolders(dir, named)
  const mixed = named.filter((inner) => !ignored.has(inner) && statIfPresent(path.join(dir, inner))?.isDirectory())
  const within = mixed.length > 0 ? await list('--exclude-standard', '--', ...mixed) : []
  return [...ignored, ...within.filter((entry) => !entry.endsWith('/'))]
}
