import fs from 'node:fs'
import path from 'node:path'
import { foldersAbove, joinPath } from '@shared/paths'
import { ignoredFolders, untrackedFolders } from '../../git/ls-files'
import { ownGitDirOf, realCommonDirOf } from '../repository'
import { watchEntries } from './inotify'
import { INSTALLED } from './tree-watch'

const IN_GIT_FOLDER = /(^|\/)\.git(\/|$)/

/** `rules`: any folder may have to be judged anew. `index`: an ignored folder may hold a tracked file now. */
export type RuleChange = 'rules' | 'index'

/** Says which folders of a tree need no watch. Each folder is judged by the innermost checkout around it. */
export class IgnoreRules {
  /** By a checkout's folder: the watches on its index and exclude file, which a worktree keeps outside the tree. */
  readonly #checkouts = new Map<string, fs.FSWatcher[]>()

  constructor(
    private readonly root: string,
    private readonly onChange: (change: RuleChange) => void,
  ) {}

  /** Call for a folder that holds a `.git`. Answers whether it has become a checkout. */
  notice(folder: string): boolean {
    const gitDir = this.#checkouts.has(folder) ? undefined : ownGitDirOf(path.join(this.root, folder))
    if (!gitDir) return false
    const handles: fs.FSWatcher[] = []
    this.#checkouts.set(folder, handles)
    handles.push(watchEntries(gitDir, (name) => name === 'index' && this.onChange('index')))
    const info = path.join(realCommonDirOf(gitDir), 'info')
    if (fs.existsSync(info)) handles.push(watchEntries(info, (name) => name === 'exclude' && this.onChange('rules')))
    return true
  }

  forget(folder: string): void {
    for (const handle of this.#checkouts.get(folder) ?? []) handle.close()
    this.#checkouts.delete(folder)
  }

  /** The `folders` that are ignored and hold neither a tracked file nor one of `projects`. */
  async unwanted(folders: Iterable<string>, projects: readonly string[]): Promise<Set<string>> {
    const unwanted = new Set<string>()
    const leadingToProjects = new Set(projects.flatMap((project) => [...foldersAbove(project), project]))
    const byCheckout = new Map<string, string[]>()
    for (const folder of folders) {
      if (folder === '' || leadingToProjects.has(folder) || IN_GIT_FOLDER.test(folder)) continue
      const checkout = ['', ...foldersAbove(folder)].findLast((above) => this.#checkouts.has(above))
      if (checkout === undefined) {
        if (INSTALLED.test(folder)) unwanted.add(folder)
        continue
      }
      if (!byCheckout.has(checkout)) byCheckout.set(checkout, [])
      byCheckout.get(checkout)?.push(checkout ? folder.slice(checkout.length + 1) : folder)
    }
    for (const [checkout, inner] of byCheckout) {
      // Git fails in a checkout that is half made or broken. A needless watch is better than a missed edit.
      const found = await this.#unwantedIn(checkout, inner).catch(() => inner.filter((one) => INSTALLED.test(one)))
      for (const folder of found) unwanted.add(joinPath(checkout, folder))
    }
    return unwanted
  }

  async #unwantedIn(checkout: string, folders: string[]): Promise<string[]> {
    const dir = path.join(this.root, checkout)
    const ignored = await ignoredFolders(dir, folders)
    return untrackedFolders(
      dir,
      folders.filter((folder) => ignored.has(folder) || INSTALLED.test(folder)),
    )
  }
}
