import type { BranchCommit } from '../../base/git/log'
import type { OpenProject } from '../../coordination/targets'
import { editBetween } from '../present-edits'
import { isCode, mayClash, type Side } from './side'
import type { Sieve } from './sieve'

interface LandedFile {
  path: string
  isCode: boolean
  /** Whether the commit's version may use other files. Missing until somebody has asked. */
  reachesOut?: boolean
}

// Each land is looked at by every session that began before it, so what is known of its files is kept.
const filesByCommit = new WeakMap<BranchCommit, LandedFile[]>()

function filesOf(commit: BranchCommit): LandedFile[] {
  let files = filesByCommit.get(commit)
  if (!files) {
    files = commit.paths.filter(mayClash).map((path) => ({ path, isCode: isCode(path) }))
    filesByCommit.set(commit, files)
  }
  return files
}

/** All that has landed on a branch since a base. */
export class LandedSide {
  readonly #newest = new Map<string, LandedFile>()
  readonly #files: string[]

  /** `lands` are newest first. */
  constructor(
    private readonly project: OpenProject,
    private readonly base: string,
    lands: readonly BranchCommit[],
  ) {
    for (const land of lands)
      for (const file of filesOf(land)) if (!this.#newest.has(file.path)) this.#newest.set(file.path, file)
    this.#files = [...this.#newest.keys()]
  }

  /** The files as one of the lands left them. */
  at({ commit }: BranchCommit): Side {
    return { files: this.#files, editOf: (file) => editBetween(this.project, this.base, commit, file) }
  }

  /** Of the `limit` code files that landed last, those that may use other files at `head`, and those among `shared`. */
  async users(sieve: Sieve, head: BranchCommit, shared: readonly string[], limit: number): Promise<string[]> {
    const files = [...this.#newest.values()].filter((file) => file.isCode).slice(0, limit)
    const side = this.at(head)
    const sift = async (file: LandedFile): Promise<void> => {
      const edit = await side.editOf(file.path)
      if (edit) file.reachesOut = await sieve.mayReachOut(file.path, edit)
    }
    await Promise.all(files.filter(({ reachesOut }) => reachesOut === undefined).map(sift))
    return files.filter(({ path, reachesOut }) => reachesOut || shared.includes(path)).map(({ path }) => path)
  }
}
