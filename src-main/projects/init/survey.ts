import path from 'node:path'
import { attempt, Failure } from '@shared/failure'
import { type Entry, isFile, MODE } from '../../base/git/entries'
import type { Objects } from '../../base/git/objects'
import { gitFields } from '../../base/git/run'
import { decodeText } from '../../base/workspace/text'
import type { OpenProject, Targets } from '../../coordination/targets'
import { buildSystemsIn, type Folder } from '../repos/build-systems'
import { DESCRIBING_FILES, type Recipe, recipeFor, recipeForFolders } from './recipe'

const MAX_FILE_BYTES = 1 << 20
const MAX_COPIED = 20
const MAX_FOLDERS = 40
// Such a name is written into a shell's command line with no quotes.
const PLAIN_NAME = /^\w[\w.-]*$/
const NO_PART = /^(docs?|examples?|samples?|vendor|third_party)$/
const LOCAL_SETTINGS = /^(\.env(\.[\w.-]+)?|\.envrc|\.dev\.vars|\.npmrc|local\.properties)$/
// No agent gets these keys unless the operator names the file.
const FOR_PRODUCTION = /\.(prod|production|staging)\b/
const OFTEN_SHARED = /(\.lockb?|-lock\.(json|yaml)|^npm-shrinkwrap\.json|^go\.sum|^(CHANGELOG|CHANGES)(\.\w+)?)$/

/** What a project shows of the settings that it needs. */
export interface Survey extends Recipe {
  project: string
  copy: string[]
  /** Names of files that unrelated tasks change all the time. */
  quiet: string[]
  /** Why its build files could not be read. */
  problem?: string
}

/** Looks at what is committed on the target, since a worktree will hold only that. */
export async function survey(targets: Targets, project: OpenProject): Promise<Survey> {
  const { objects } = project.repository
  const commit = await targets.startOf(project)
  const top = commit === null ? new Map<string, Entry>() : await objects.tree(await objects.treeOf(commit))
  const folder = await folderOf(objects, top)
  const parts = buildSystemsIn(folder).length === 0 ? await partsOf(objects, top) : undefined
  const recipe = attempt(() => (parts ? recipeForFolders(parts) : recipeFor(folder)))
  return {
    project: project.name,
    copy: await localSettingsIn(project.dir),
    quiet: [...top.keys()].filter((name) => OFTEN_SHARED.test(name)),
    ...(recipe instanceof Failure ? { problem: recipe.message } : recipe),
  }
}

async function folderOf(objects: Objects, entries: ReadonlyMap<string, Entry>): Promise<Folder> {
  const texts = new Map<string, string>()
  for (const name of DESCRIBING_FILES) {
    const entry = entries.get(name)
    if (entry && isFile(entry) && (await objects.size(entry.oid)) <= MAX_FILE_BYTES)
      texts.set(name, decodeText(await objects.blob(entry.oid)))
  }
  return {
    has: (...wanted) => wanted.some((name) => entries.has(name)),
    read: (...wanted) => wanted.map((name) => texts.get(name)).find(Boolean) ?? '',
  }
}

/** The folders at a project's top that may be parts of it with builds of their own. */
async function partsOf(objects: Objects, top: ReadonlyMap<string, Entry>): Promise<Map<string, Folder>> {
  const folders = [...top].filter(
    ([name, { mode }]) => mode === MODE.folder && PLAIN_NAME.test(name) && !NO_PART.test(name),
  )
  const parts = new Map<string, Folder>()
  for (const [name, { oid }] of folders.slice(0, MAX_FOLDERS))
    parts.set(name, await folderOf(objects, await objects.tree(oid)))
  return parts
}

async function localSettingsIn(dir: string): Promise<string[]> {
  const ignored = await gitFields(dir, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const isWanted = (name: string): boolean => LOCAL_SETTINGS.test(name) && !FOR_PRODUCTION.test(name)
  // A folder called `.env` is a Python environment.
  return ignored.filter((file) => !file.endsWith('/') && isWanted(path.posix.basename(file))).slice(0, MAX_COPIED)
}
