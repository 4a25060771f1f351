import fs from 'node:fs'
import path from 'node:path'
import { codeOf, Failure, messageOf, attempt } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { isBare } from '../git/checkouts'
import { mainWorktreeOf } from './bare-store'
import { type Manifest, ManifestReader } from './manifest'
import { type ListedProject, type Project, ROOT } from './project'
import { ownGitDirOf, isInside } from './repository'
import { realFolder } from './root'

export const NOT_CLONED = 'not_cloned'
// Keeps the hint about an unknown project readable.
const MAX_NAMES_IN_HINT = 40

function unlisted(name: string): ListedProject {
  return { name, path: name === ROOT ? '' : name, tags: [], provides: [], dependsOn: [] }
}

/** The one resolver of projects. It starts no process, and every answer is about the disk as it is now. */
export class Workspace {
  readonly root: string
  readonly #reader: ManifestReader
  /** Repositories that no manifest names stay listed when they lose their `.git`, so that tools can say so. */
  readonly #found = new Set<string>()
  #manifestFile: string | undefined

  constructor(root: string) {
    this.root = realFolder(root)
    this.#reader = new ManifestReader(this.root)
    // The calls that need the manifest will say what is wrong with it.
    attempt(() => this.manifest())
  }

  /** Throws if the manifest cannot be read, or has gone since it was last read. */
  manifest(): Manifest | undefined {
    const manifest = this.#reader.read()
    if (!manifest && this.#manifestFile) {
      const message = `The manifest ${this.#manifestFile} has gone from ${this.root}, or no longer has "projects".`
      throw new Failure('manifest_missing', message, { hint: 'Put it back, or restart the host to work without it.' })
    }
    this.#manifestFile = manifest?.file
    return manifest
  }

  /** In manifest order. The root is among them only if it is the one project, or the manifest names it. */
  listed(): ListedProject[] {
    const manifest = this.manifest()
    if (manifest) return manifest.projects
    if (this.#rootIsProject()) return [unlisted(ROOT)]
    return fs
      .readdirSync(realFolder(this.root))
      .filter((name) => this.#remember(name, fs.existsSync(path.join(this.root, name, '.git'))))
      .toSorted()
      .map(unlisted)
  }

  /** The listed projects, after the root if that is a repository. */
  listedWithRoot(): ListedProject[] {
    const listed = this.listed()
    const hasRoot = listed.some((project) => project.path === '')
    return hasRoot || !this.#rootIsProject() ? listed : [unlisted(ROOT), ...listed]
  }

  /** A project by its name, or the root by `.`, whether or not it can be used. */
  find(name: string, all = this.listedWithRoot()): ListedProject {
    const found = all.find((project) => (name === ROOT ? project.path === '' : project.name === name))
    if (found) return found
    const names = all.slice(0, MAX_NAMES_IN_HINT).map((project) => project.name)
    const hint = `Give a project's name, not a path. This workspace has: ${names.join(', ') || 'no projects'}.`
    const message = name === ROOT ? 'The workspace root is not a git repository.' : `There is no project "${name}".`
    throw new Failure('unknown_project', message, { hint })
  }

  resolve(name: string): Project {
    return this.open(this.find(name))
  }

  /** Checks a project's real location. Throws if it is not cloned, is outside, or is no repository of its own. */
  open(listed: ListedProject): Project {
    const { name } = listed
    const dir = this.#realLocation(listed)
    const gitDir = ownGitDirOf(dir)
    if (gitDir) return { name, path: listed.path, dir: isBare(gitDir) ? this.#worktreeOf(name, gitDir) : dir }
    // An empty folder is what git leaves for a submodule that was never fetched.
    if (fs.statSync(dir).isDirectory() && fs.readdirSync(dir).length === 0) throw notCloned(listed)
    throw new Failure('not_a_repository', `Project "${name}" is refused: ${dir} is not a git repository of its own.`)
  }

  /** The project, or why it cannot be used. */
  tryOpen(listed: ListedProject): Project | Failure {
    try {
      return this.open(listed)
    } catch (error) {
      if (error instanceof Failure) return error
      return new Failure('unreadable', `Project "${listed.name}" cannot be opened: ${messageOf(error)}`, {
        cause: error,
      })
    }
  }

  /** The innermost project that holds a workspace path, and the path within it: '' for its own folder. */
  locate(workspacePath: string): { project: Project; path: string } {
    let holder: ListedProject | undefined
    for (const listed of this.listedWithRoot()) {
      if (isWithin(workspacePath, listed.path) && (!holder || listed.path.length > holder.path.length)) holder = listed
    }
    if (!holder) {
      throw new Failure('unknown_project', `No project holds the path "${workspacePath}".`, {
        hint: "Paths are relative to the workspace root, so they begin with a project's folder.",
      })
    }
    return { project: this.open(holder), path: workspacePath.slice(holder.path.length).replace(/^\//, '') }
  }

  #worktreeOf(name: string, store: string): string {
    const dir = mainWorktreeOf(store)
    if (dir && isInside(this.root, dir)) return dir
    throw new Failure('bare_repository', `Project "${name}" is a bare repository with no worktree in the workspace.`, {
      hint: 'Make one in its folder, as with "git worktree add main".',
    })
  }

  #rootIsProject(): boolean {
    return this.#remember(ROOT, ownGitDirOf(this.root) !== undefined)
  }

  /** Whether a folder is a repository, or has been one. */
  #remember(name: string, isRepository: boolean): boolean {
    if (isRepository) this.#found.add(name)
    return this.#found.has(name)
  }

  #realLocation(listed: ListedProject): string {
    const written = path.resolve(this.root, listed.path)
    const dir = realIfThere(written)
    if (!isInside(this.root, dir ?? written)) {
      const message = `Project "${listed.name}" is refused: ${dir ?? written} is outside the workspace ${this.root}.`
      throw new Failure('outside_workspace', message)
    }
    if (!dir) throw notCloned(listed)
    return dir
  }
}

function realIfThere(file: string): string | undefined {
  try {
    return fs.realpathSync.native(file)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw new Failure('unreadable', `${file} cannot be opened: ${messageOf(error)}`, { cause: error })
  }
}

function notCloned({ name, path: folder }: ListedProject): Failure {
  return new Failure(NOT_CLONED, `Project "${name}" is not cloned: there is no repository at ${folder}.`)
}
