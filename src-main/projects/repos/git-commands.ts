import { Failure } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { headRefOf, unfinishedOperation } from '../../base/git/checkouts'
import { HOST_ADDRESS } from '../../base/git/fast-import'
import { untrackedFiles } from '../../base/git/ls-files'
import { gitDirOf } from '../../base/git/repository'
import { commitAt } from '../../base/git/reset'
import { GIT_ENVIRONMENT } from '../../base/git/run'
import { readStatus } from '../../base/git/status'
import { needsReview } from '../../base/workspace/settings-file'
import type { Foundation } from '../../coordination/foundation'
import { branchOf, pathIn } from '../../coordination/targets'
import type { Outcome } from './outcome'
import type { Visit } from './visit'

// The user's hooks run under these commands, and must not inherit how the host has git read paths.
const ENVIRONMENT = { ...GIT_ENVIRONMENT, GIT_LITERAL_PATHSPECS: undefined, GIT_EDITOR: 'true' }
// An error quotes git's main line; `stderr` has the rest.
const MAX_WORDS_LENGTH = 400

export type GitServices = Foundation<'workspace' | 'settings' | 'repositories' | 'targets' | 'remotes'>

/** The git commands that change a repository. They are the caller's own, so hooks and settings apply as by hand. */
export class GitCommands {
  constructor(private readonly services: GitServices) {}

  fetch(visit: Visit): Promise<Outcome> {
    return this.#thenSync(visit, git(visit, ['fetch']))
  }

  push(visit: Visit): Promise<Outcome> {
    // Not in the middle of an atomic batch, whose commits may yet be taken back.
    return this.#thenSync(
      visit,
      visit.whenSettled(() => git(visit, ['push'])),
    )
  }

  pull(visit: Visit, rebase?: boolean): Promise<Outcome> {
    const pulling = visit.inTurn({ holder: 'a pull', long: true }, async () => {
      // A merge or a rebase would make commits.
      if (await this.#guardOf(visit)) return git(visit, ['pull', '--no-rebase', '--ff-only'])
      const config = await this.services.repositories.at(visit.project.dir).config()
      // With neither setting, git refuses to pull into a branch that has commits of its own.
      const undecided = config.get('pull.rebase') === undefined && config.get('pull.ff') === undefined
      const how = rebase === undefined ? [] : [rebase ? '--rebase' : '--no-rebase']
      return git(
        visit,
        ['pull', ...how],
        [...(await this.#identity(visit)), ...(undecided ? ['pull.rebase=false'] : [])],
      )
    })
    return this.#thenSync(visit, pulling)
  }

  checkout(visit: Visit, branch: string, create: boolean): Promise<Outcome> {
    const args = ['switch', '--no-overwrite-ignore', ...(create ? ['--create'] : []), branch]
    return visit.inTurn({ holder: 'a checkout' }, () => git(visit, args))
  }

  /** `files` are literal paths within the project; `''` is all of it. */
  add(visit: Visit, files: readonly string[]): Promise<Outcome> {
    return visit.inTurn({ holder: 'an add' }, async () => {
      const wanted = files.map((file) => (file === '' ? '.' : `:(literal)${file}`))
      const spared = (await this.#innerProjects(visit)).map((folder) => `:(exclude,literal)${folder}`)
      return git(visit, ['add', '--', ...wanted, ...spared])
    })
  }

  /** A project with nothing staged has failed if it was `named`, and is skipped if a filter merely took it in. */
  commit(visit: Visit, message: string, named: boolean): Promise<Outcome> {
    return visit.inTurn({ holder: 'a commit' }, async () => {
      const { dir, call } = visit
      const { files } = await readStatus(dir, call.signal)
      const merging = (await unfinishedOperation({ dir, gitDir: gitDirOf(dir) })) === 'merge'
      const empty = !merging && files.every((file) => file.staged === 'no')
      if (empty && !named) return { skipped: 'There is nothing to commit: nothing is staged.' }
      const guard = await this.#guardOf(visit)
      if (guard)
        throw new Failure('guarded_branch', guard, { hint: 'Use commit_and_land, or commit on another branch.' })
      if (empty) return { error: 'There is nothing to commit: nothing is staged. Use meta_git_add first.' }
      const outcome = await git(visit, ['commit', `--message=${message}`], await this.#identity(visit))
      if (outcome.error !== undefined) return outcome
      return { fields: { commit: await commitAt(dir, 'HEAD'), ...outcome.fields } }
    })
  }

  /** The host's own fetch follows a transfer, so that what it says of the remote is as fresh. It records its own failure. */
  async #thenSync({ project, call }: Visit, transfer: Promise<Outcome>): Promise<Outcome> {
    const { remotes } = this.services
    const outcome = await transfer
    if (!remotes.remoteOf(project) || call.signal.aborted) return outcome
    // Credentials that were refused get another try only once git has got through.
    void (outcome.error === undefined ? remotes.sync(project) : remotes.fetch(project)).catch(() => {})
    return outcome
  }

  /** Why commits may reach the checked-out branch only by landing. */
  async #guardOf({ project, dir }: Visit): Promise<string | undefined> {
    const ref = await headRefOf({ dir, gitDir: gitDirOf(dir) })
    if (ref === undefined) return undefined
    const branch = branchOf(ref)
    const { settings, targets } = this.services
    const { review, checks } = settings.current()
    if (needsReview(review, branch)) return `The branch ${branch} needs review.`
    const gate = checks.find((check) => check.gate && (check.projects?.includes(project.name) ?? true))
    if (gate && ref === (await targets.refOf(targets.project(project.name))))
      return `The branch ${branch} has the gate "${gate.name}".`
    return undefined
  }

  /** Stands in for a name and an address that the user has not set. */
  async #identity({ project, call }: Visit): Promise<string[]> {
    const config = await this.services.repositories.at(project.dir).config()
    const defaults = Object.entries({ 'user.name': call.cause.actor, 'user.email': process.env.EMAIL || HOST_ADDRESS })
    return defaults.filter(([key]) => !config.get(key)).map(([key, value]) => `${key}=${value}`)
  }

  /** Other projects inside this one that it does not ignore, which git would add as submodules. */
  async #innerProjects({ project, dir }: Visit): Promise<string[]> {
    const inner = this.services.workspace
      .listed()
      .filter((other) => other.path !== project.path && isWithin(other.path, project.path))
      .map((other) => pathIn(project, other.path))
    const untracked = inner.length > 0 ? await untrackedFiles(dir) : []
    return inner.filter((folder) => untracked.includes(`${folder}/`))
  }
}

async function git(visit: Visit, args: string[], config: string[] = []): Promise<Outcome> {
  const settings = ['color.ui=false', ...config].flatMap((setting) => ['-c', setting])
  const outcome = await visit.run(['git', ...settings, ...args], ENVIRONMENT)
  const { fields } = outcome
  if (!fields?.exit_code) return outcome
  const lines = `${fields.stderr}\n${fields.stdout}`.split('\n').filter(Boolean)
  const words = lines.find((line) => /^(fatal:|error:|CONFLICT)/.test(line)) ?? lines[0]
  return words === undefined ? outcome : { fields, error: `git ${args[0]} failed: ${words.slice(0, MAX_WORDS_LENGTH)}` }
}
