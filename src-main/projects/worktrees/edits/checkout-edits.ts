import { hash } from 'node:crypto'
import path from 'node:path'
import { CHECKOUT } from '@shared/events'
import { isWithin, joinPath } from '@shared/paths'
import type { Upkeep } from '../../../base/async/upkeep'
import { headRefOf } from '../../../base/git/checkouts'
import { MODE } from '../../../base/git/entries'
import { holdsEntry } from '../../../base/git/file-ids'
import { statIfPresent } from '../../../base/git/files'
import type { BranchCommit } from '../../../base/git/log'
import { readRef } from '../../../base/git/refs'
import type { Foundation } from '../../../coordination/foundation'
import type { Session } from '../../../coordination/sessions/session'
import { newSession } from '../../../coordination/sessions/tasks'
import type { OpenProject } from '../../../coordination/targets'
import { listing, looksAt, scanning, touchedFiles, uncommittedFiles } from './edited-files'

// Beyond this many, git is quicker than reading the files here.
const MAX_COMPARED_FILES = 2000
const BY_CHECKOUT = { actor: CHECKOUT }

interface CheckoutEditsParts extends Foundation<'coordination' | 'locks' | 'log'> {
  /** Whether a land that was interrupted may have left files of its own in this project. */
  isUnsettled(project: string): boolean
  looked(session: Session): Promise<void>
}

/**
 * The uncommitted edits in a project's own checkout, as a guest session. Lands write here all the time, so a file is
 * first compared with HEAD without a process, and git looks only in the project's turn, when no land is half done.
 */
export class CheckoutEdits {
  /** The guest session's id. It outlasts a restart, so that the notices about it still count as shown. */
  readonly id: string
  readonly #looks: Upkeep
  readonly #heard = new Set<string>()
  #files = new Set<string>()
  #scannedAt = 0
  /** The commit that HEAD was last known at, and the one that a land was about to move it to. */
  #heads: { known?: string | null; announced?: string } = {}
  #outdated = true

  constructor(
    private readonly parts: CheckoutEditsParts,
    readonly project: OpenProject,
  ) {
    this.id = `ses_checkout_${hash('sha256', project.dir).slice(0, 8)}`
    this.#looks = looksAt(project.dir, parts.log, () => this.#look())
  }

  /** Paths are relative to the project. The empty path means that anything may have changed. */
  hear(paths: readonly string[]): void {
    for (const file of paths) {
      if (file === '' || this.#heard.size >= MAX_COMPARED_FILES) this.#outdated = true
      else if (!isWithin(file, '.git')) this.#heard.add(file)
    }
    void this.#looks.run()
  }

  /** A land is about to move a branch of this project. It may commit files that were edits until now. */
  expect(commits: readonly BranchCommit[]): void {
    this.#heads.announced = commits.at(-1)?.commit
    if (this.#files.size > 0 && commits.some(({ paths }) => paths.some((file) => this.#files.has(file))))
      this.hear([''])
  }

  /** Makes sure that the guest session lists each of `files` that is edited at this very moment. */
  async catchUp(files: readonly string[]): Promise<void> {
    const isListed = this.#outdated && files.some((file) => this.#files.has(file))
    const suspects = await this.#unexplained(touchedFiles(this.project.dir, files, this.#scannedAt))
    if (isListed || suspects.length > 0) await this.#scanIf(suspects, isListed)
    this.#list(files)
  }

  /** Call when the project has left the workspace. */
  async drop(): Promise<void> {
    await this.close()
    this.#files.clear()
    this.#list([])
  }

  close(): Promise<void> {
    return this.#looks.close()
  }

  async #look(): Promise<void> {
    const heard = [...this.#heard]
    this.#heard.clear()
    const wasOutdated = this.#outdated
    const suspects = wasOutdated ? [] : await this.#unexplained(heard)
    if (!this.#outdated && suspects.length === 0 && !(await this.#hasMoved())) return
    await this.#scanIf(suspects, this.#outdated)
    const session = this.parts.coordination.sessions.findLive(this.id)
    if (session && (wasOutdated || heard.some((file) => this.#files.has(file)))) await this.parts.looked(session)
  }

  /** A scan waits for a place before it takes the project's turn, so that no land waits behind other projects' scans. */
  #scanIf(suspects: readonly string[], anyway: boolean): Promise<void> {
    return scanning(() => this.#scanInTurn(suspects, anyway))
  }

  async #scanInTurn(suspects: readonly string[], anyway: boolean): Promise<void> {
    if (this.#looks.closed) return
    const { locks } = this.parts
    const { dir, name } = this.project
    const putOff = (): void => void (this.#outdated = true)
    if (locks.longHolder(dir)) return putOff()
    await locks.withTurn([dir], { holder: 'a look at the checkout' }, async () => {
      if (this.parts.isUnsettled(name)) return putOff()
      if (!anyway && (await this.#unexplained(suspects)).length === 0 && !(await this.#hasMoved())) return
      const at = Date.now()
      this.#outdated = false
      const { head, files } = await uncommittedFiles(dir)
      this.#files = new Set(files)
      this.#heads = { known: head }
      this.#scannedAt = at
      this.#list([])
    })
  }

  async #head(): Promise<string | null> {
    const { repository } = this.project
    const ref = await headRefOf(repository)
    return ref ? readRef(repository, ref) : await repository.objects.idOf('HEAD')
  }

  /** Whether someone else has moved HEAD, which can make or end edits without touching a file. */
  async #hasMoved(): Promise<boolean> {
    const head = await this.#head()
    if (head === this.#heads.announced) this.#heads.known = head
    return head !== this.#heads.known
  }

  /** The changed paths that need a scan: they were edits before, or they differ from HEAD. */
  async #unexplained(files: readonly string[]): Promise<string[]> {
    if (files.length === 0 || files.length > MAX_COMPARED_FILES) return [...files]
    const head = await this.#head()
    await this.project.repository.objects.preload(head, files)
    const found: string[] = []
    for (const file of files) if (this.#files.has(file) || !(await this.#isAsIn(head, file))) found.push(file)
    return found
  }

  async #isAsIn(commit: string | null, inner: string): Promise<boolean> {
    const { repository, dir } = this.project
    const [entry, algorithm] = [await repository.objects.entry(commit, inner), await repository.algorithm()]
    const file = path.join(dir, inner)
    if (entry?.mode === MODE.folder) return statIfPresent(file)?.isDirectory() === true
    return holdsEntry(algorithm, file, entry)
  }

  #list(asked: readonly string[]): void {
    const { sessions } = this.parts.coordination
    const { name, path: folder } = this.project
    const session = sessions.findLive(this.id)
    const inWorkspace = (file: string): string => joinPath(folder, file)
    const wanted = asked.filter((file) => this.#files.has(file))
    if (asked.length > 0 && wanted.length === 0) return
    const edited = listing([...this.#files].map(inWorkspace), wanted.map(inWorkspace), session?.edited ?? [])
    if (!edited) return
    const guest = { id: this.id, agent: CHECKOUT, origin: 'guest' as const, task: '', projects: [name] }
    if (!session) sessions.begin(newSession({ ...guest, edited }), BY_CHECKOUT)
    else if (edited.length > 0) sessions.update(session, { edited, activeAt: Date.now() }, BY_CHECKOUT)
    else sessions.end(session, BY_CHECKOUT)
  }
}
