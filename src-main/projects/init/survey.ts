import path from 'node:path'
import { attempt, Failure } from '@shared/failure'
import { isFile } from '../../base/git/entries'
import { gitFields } from '../../base/git/run'
import { decodeText } from '../../base/workspace/text'
import type { OpenProject, Targets } from '../../coordination/targets'
import type { Folder } from '../repos/build-systems'
import { DESCRIBING_FILES, type Recipe, recipeFor } from './recipe'

const MAX_FILE_BYTES = 1 << 20
const MAX_COPIED = 20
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
  const names = commit === null ? [] : [...(await objects.tree(await objects.treeOf(commit))).keys()]
  const texts = new Map<string, string>()
  for (const name of DESCRIBING_FILES) {
    const entry = await objects.entry(commit, name)
    if (entry && isFile(entry) && ((await objects.info(entry.oid))?.size ?? 0) <= MAX_FILE_BYTES)
      texts.set(name, decodeText(await objects.blob(entry.oid)))
  }
  const folder: Folder = {
    has: (...wanted) => wanted.some((name) => names.includes(name)),
    read: (...wanted) => wanted.map((name) => texts.get(name)).find(Boolean) ?? '',
  }
  const recipe = attempt(() => recipeFor(folder))
  return {
    project: project.name,
    copy: await localSettingsIn(project.dir),
    quiet: names.filter((name) => OFTEN_SHARED.test(name)),
    ...(recipe instanceof Failure ? { problem: recipe.message } : recipe),
  }
}

async function localSettingsIn(dir: string): Promise<string[]> {
  const ignored = await gitFields(dir, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const isWanted = (name: string): boolean => LOCAL_SETTINGS.test(name) && !FOR_PRODUCTION.test(name)
  // A folder called `.env` is a Python environment.
  return ignored.filter((file) => !file.endsWith('/') && isWanted(path.posix.basename(file))).slice(0, MAX_COPIED)
}
