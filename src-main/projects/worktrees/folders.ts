import fs from 'node:fs'
import path from 'node:path'
import { Failure, messageOf } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { Turns } from '../../base/async/turns'
import { writeCommit } from '../../base/git/fast-import'
import { statIfPresent } from '../../base/git/files'
import { ignoredFolders } from '../../base/git/ls-files'
import { addWorktree, checkOutFiles, removeWorktree } from '../../base/git/worktree'
import { ownGitDirOf, isInside } from '../../base/workspace/repository'
import type { Settings } from '../../base/workspace/settings'
import { INSTALLED } from '../../base/workspace/watching/tree-watch'
import { pathIn, type Targets } from '../../coordination/targets'
import { copyInto } from './copies/copy'
import { sourcesIn } from './copies/sources'
import { editsSince } from './own-work'
import { leasePorts } from './ports'
import { MAX_PROVIDED, withProvided } from './set-up/provided'
import type { Trash } from './trash'
import { nestedWorktrees } from './unsavable'
import { type Heads, isUnlinked, type Site, type Tree, type Worktree } from './worktree'

/** What a new worktree holds. */
interface Contents {
  /** A project that is missing has no commit yet. */
  heads: Heads
  /** Writes more into a tree that has just been checked out. */
  fill?(tree: Tree): Promise<Tree>
}

/** Makes and removes the folders of our own worktrees. */
export class Folders {
  // Git's list of worktrees has no lock of its own. Separate from the projects' turns, so no land waits.
  readonly #turns = new Turns()
  readonly #home: string

  constructor(
    stateDir: string,
    private readonly targets: Targets,
    private readonly settings: Settings,
    private readonly trash: Trash,
  ) {
    this.#home = path.join(stateDir, 'worktrees')
  }

  holds(dir: string): boolean {
    return isInside(this.#home, dir)
  }

  /** The folder of ours that holds `dir`. */
  around(dir: string): string {
    const [name = ''] = path.relative(this.#home, dir).split(path.sep)
    return path.join(this.#home, name)
  }

  /** Where the projects will lie in the folder `name`: as in the workspace, the outer ones first. */
  plan(name: string, projectNames: readonly string[]): Site & { folder: string } {
    const folder = path.join(this.#home, name)
    const projects = projectNames.map((one) => this.targets.project(one))
    const trees = projects
      .toSorted((a, b) => a.path.length - b.path.length)
      .map((project): Tree => {
        const inner = projects.filter((other) => other !== project && isWithin(other.path, project.path))
        const apart = inner.map((other) => pathIn(project, other.path))
        const dir = path.join(folder, project.path)
        return { project: project.name, path: project.path, dir, gitDir: '', apart, marked: [], isMade: true }
      })
    const [first, second] = trees
    if (!first) throw new Failure('worktree_failed', 'This workspace has no repository to make a worktree of.')
    return { folder, path: second ? folder : first.dir, trees }
  }

  /** Checks the trees out, copies files into them, and leases their ports. */
  async make(site: Site, contents: Contents): Promise<Pick<Site, 'trees' | 'port'>> {
    try {
      const trees: Tree[] = []
      for (const planned of site.trees) {
        const tree = await this.#checkOut(planned, contents.heads.get(planned.project))
        trees.push(await this.#copyInto((await contents.fill?.(tree)) ?? tree, site))
      }
      return { trees, port: await leasePorts(site.path) }
    } catch (error) {
      const message = `The worktree ${site.path} could not be made: ${messageOf(error)}`
      throw new Failure('worktree_failed', message, { cause: error })
    }
  }

  /** Files that lie outside every project were never saved, so they stay, with their folder. */
  async remove({ folder, trees }: Site, state: Worktree['state']): Promise<void> {
    if (folder === undefined) return
    for (const tree of trees.toReversed()) {
      const { repository } = this.targets.project(tree.project)
      if (state === 'present' && trees.some((one) => isUnlinked(one) && isInside(tree.dir, one.dir))) continue
      const own = { dir: tree.dir, gitDir: ownGitDirOf(tree.dir) ?? tree.gitDir }
      const checkouts = [...nestedWorktrees(repository, tree), own]
      // Git locks a worktree while it makes it, and a crash leaves that lock.
      if (state === 'making' && own.gitDir) fs.rmSync(path.join(own.gitDir, 'locked'), { force: true })
      // Git itself refuses a folder that is half made or half removed.
      await this.trash.take(tree.dir)
      for (const { dir, gitDir } of checkouts)
        if (gitDir && statIfPresent(gitDir)) await this.#inTurn(tree, () => removeWorktree(repository, dir))
    }
    removeIfEmpty(folder)
  }

  /** Removes a folder in which no agent has worked, whatever it holds. */
  async discard(site: Site & { folder: string }): Promise<void> {
    await this.remove({ ...site, trees: site.trees.filter(({ project }) => this.targets.usable(project)) }, 'making')
    await this.trash.take(site.folder)
  }

  async #checkOut(tree: Tree, head: string | undefined): Promise<Tree> {
    const { repository } = this.targets.project(tree.project)
    const commit =
      head ?? (await writeCommit(repository, { parent: null, changes: [], message: 'Before the first commit' }))
    await fs.promises.mkdir(tree.dir, { recursive: true })
    await this.#inTurn(tree, () => addWorktree(repository, tree.dir, commit))
    await checkOutFiles(tree.dir)
    return { ...tree, gitDir: ownGitDirOf(tree.dir) ?? '', providedAt: commit }
  }

  async #copyInto(tree: Tree, site: Site): Promise<Tree> {
    const project = this.targets.project(tree.project)
    const sources = await sourcesIn(project.dir, this.settings.forProject(project.name).worktree.copy)
    const beside = site.trees.map((one) => ({ from: this.targets.project(one.project).dir, to: one.dir }))
    const copied = await copyInto({ from: project.dir, to: tree.dir }, sources, beside)
    if (copied.length === 0) return tree
    const ignored = await ignoredFolders(tree.dir, copied)
    const visible = copied.filter((inner) => !ignored.has(inner) && !INSTALLED.test(inner))
    const edits = visible.length > 0 ? await editsSince(project, tree, tree.providedAt ?? null) : []
    const files = edits.filter((change) => visible.some((inner) => isWithin(change.path, inner)))
    if (files.length > MAX_PROVIDED) return { ...tree, apart: [...tree.apart, ...copied] }
    const apart = [...tree.apart, ...copied.filter((inner) => !visible.includes(inner))]
    return withProvided({ ...tree, apart }, files)
  }

  #inTurn(tree: Tree, work: () => Promise<void>): Promise<void> {
    return this.#turns.run(this.targets.project(tree.project).repository.commonDir, work)
  }
}

function removeIfEmpty(dir: string): boolean {
  if (!statIfPresent(dir)?.isDirectory()) return false
  const isEmpty = fs.readdirSync(dir).every((name) => removeIfEmpty(path.join(dir, name)))
  if (isEmpty) fs.rmdirSync(dir)
  return isEmpty
}
