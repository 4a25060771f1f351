import fs from 'node:fs'
import path from 'node:path'
import { Failure, messageOf } from '@shared/failure'
import { joinPath, isWithin } from '@shared/paths'
import picomatch from 'picomatch'
import { Turns } from '../../base/async/turns'
import { writeCommit } from '../../base/git/fast-import'
import { statIfPresent } from '../../base/git/files'
import { addWorktree, removeWorktree } from '../../base/git/worktree'
import { ownGitDirOf, isInside } from '../../base/workspace/repository'
import type { Settings } from '../../base/workspace/settings'
import { baseIn, type Session } from '../../coordination/sessions/session'
import { pathIn, type Targets } from '../../coordination/targets'
import { isUnlinked, type Tree, type Worktree } from './worktree'

/** Makes and removes the folders of our own worktrees. */
export class Folders {
  // Git's list of worktrees has no lock of its own. Separate from the projects' turns, so no land waits.
  readonly #turns = new Turns()

  constructor(
    private readonly home: string,
    private readonly targets: Targets,
    private readonly settings: Settings,
  ) {}

  /** Where a session's projects will lie: as in the workspace, the outer ones first. */
  plan(session: Session, folder = path.join(this.home, `${session.agent}-${session.id}`)): Worktree {
    const projects = session.projects.map((name) => this.targets.project(name))
    const trees = projects
      .toSorted((a, b) => a.path.length - b.path.length)
      .map((project): Tree => {
        const inner = projects.filter((other) => other !== project && isWithin(other.path, project.path))
        const apart = inner.map((other) => pathIn(project, other.path))
        return {
          project: project.name,
          path: project.path,
          dir: path.join(folder, project.path),
          gitDir: '',
          apart,
          marked: [],
          isMade: true,
        }
      })
    const [first, second] = trees
    if (!first) throw new Failure('worktree_failed', 'This workspace has no repository to make a worktree of.')
    const place = { folder, path: second ? folder : first.dir, trees }
    return { session: session.id, agent: session.agent, ...place, state: 'making', unsynced: [], changedAt: 0 }
  }

  /** Each tree is checked out at its commit in `heads`, or else at the session's base. Answers with the trees as made. */
  async make(worktree: Worktree, session: Session, heads?: ReadonlyMap<string, string>): Promise<Tree[]> {
    try {
      const made: Tree[] = []
      for (const tree of worktree.trees) {
        const { repository, dir } = this.targets.project(tree.project)
        const commit =
          heads?.get(tree.project) ??
          baseIn(session, tree.project)?.commit ??
          (await writeCommit(repository, { parent: null, changes: [], message: 'Before the first commit' }))
        await fs.promises.mkdir(tree.dir, { recursive: true })
        await this.#inTurn(tree, () => addWorktree(repository, tree.dir, commit))
        const copied = await copyInto(dir, tree.dir, this.settings.forProject(tree.project).worktree.copy)
        made.push({ ...tree, gitDir: ownGitDirOf(tree.dir) ?? '', apart: [...tree.apart, ...copied] })
      }
      return made
    } catch (error) {
      const message = `The worktree ${worktree.path} could not be made: ${messageOf(error)}`
      throw new Failure('worktree_failed', message, { cause: error })
    }
  }

  /** Files that lie outside every project were never saved, so they stay, with their folder. */
  async remove({ folder, trees, state }: Worktree): Promise<void> {
    if (folder === undefined) return
    for (const tree of trees.toReversed()) {
      const { repository } = this.targets.project(tree.project)
      if (state === 'present' && trees.some((one) => isUnlinked(one) && isInside(tree.dir, one.dir))) continue
      const gitDir = ownGitDirOf(tree.dir) ?? tree.gitDir
      // Git locks a worktree while it makes it, and a crash leaves that lock.
      if (state === 'making' && gitDir) fs.rmSync(path.join(gitDir, 'locked'), { force: true })
      // Git itself refuses a folder that is half made or half removed.
      await fs.promises.rm(tree.dir, { recursive: true, force: true, maxRetries: 3 })
      if (gitDir && statIfPresent(gitDir)) await this.#inTurn(tree, () => removeWorktree(repository, tree.dir))
    }
    removeIfEmpty(folder)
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

/** The paths below `dir` that a pattern names. Any of its parts may hold wildcards. */
function expand(dir: string, pattern: string): string[] {
  let found = ['']
  for (const part of pattern.split(/[/\\]/).filter((name) => name !== '' && name !== '.')) {
    const matches = picomatch(part, { dot: true, nonegate: true })
    found = found.flatMap((folder) => {
      const names = statIfPresent(path.join(dir, folder))?.isDirectory() ? fs.readdirSync(path.join(dir, folder)) : []
      return names
        .filter((name) => name !== '.git' && (name === part || matches(name)))
        .map((name) => joinPath(folder, name))
    })
  }
  return found.filter(Boolean)
}

/** Copies files and folders that git does not bring, such as `.env`. Answers with those that the worktree lacked. */
export async function copyInto(from: string, to: string, patterns: readonly string[]): Promise<string[]> {
  const copied: string[] = []
  const copy = async (inner: string): Promise<void> => {
    const [source, destination] = [path.join(from, inner), path.join(to, inner)]
    const there = statIfPresent(destination)
    if (!there) {
      // Links within a folder such as node_modules must go on pointing into the copy.
      const verbatimSymlinks = statIfPresent(source)?.isDirectory() === true
      await fs.promises.cp(source, destination, {
        recursive: true,
        verbatimSymlinks,
        mode: fs.constants.COPYFILE_FICLONE,
      })
      copied.push(inner)
    } else if (there.isDirectory() && statIfPresent(source)?.isDirectory())
      for (const name of fs.readdirSync(source)) await copy(joinPath(inner, name))
  }
  for (const pattern of patterns) for (const inner of expand(from, pattern)) await copy(inner)
  return copied
}
