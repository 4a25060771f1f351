import { HOST, BY_HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import type { CheckSettings } from '../../base/workspace/settings-file'
import type { Foundation } from '../../coordination/foundation'
import { branchOf, fullRef, type OpenProject } from '../../coordination/targets'
import { CheckCancelled, type Checks } from './checks'
import { type Branch, type HealthRecords, isRed, keyOf, type Standing } from './health-records'
import { layoutAt } from './layout'
import { Suspects } from './suspects'

interface HealthParts extends Foundation<'coordination' | 'calls' | 'log'> {
  checks: Checks
  records: HealthRecords
  /** Whether a changeset was reverted, or is a revert. */
  isUndone: (changeset: string) => boolean
}

/** Runs the checks that are not gates on each branch's newest head. Lands that come during a run share the next one. */
export class Health {
  readonly #following = new Map<string, Promise<void>>()
  readonly #woken = new Set<string>()
  /** The branches that are checked although their head has not moved. */
  readonly #doubted = new Set<string>()
  #started = false

  constructor(private readonly parts: HealthParts) {}

  /** The settings may have changed while no host was running. */
  start(): void {
    this.#started = true
    this.settingsChanged()
  }

  /** Call in the transaction of the land, so that the next host checks it if this one does not. */
  landed(project: string, ref: string, from: string | null): void {
    const { checks, records } = this.parts
    if (checks.afterLandOf(project).length > 0)
      this.#wake(records.find(project, ref) ?? records.save({ project, ref, head: from, checks: [] }))
  }

  async recheck(project: string, branchName: string): Promise<void> {
    const { targets } = this.parts.coordination
    const ref = fullRef(branchName)
    const head = await targets.head(targets.project(project), ref)
    if (head === null) throw new Failure('unknown_ref', `Project "${project}" has no branch "${branchName}".`)
    this.parts.checks.runs.forgetFailures()
    this.landed(project, ref, head)
    const branch = this.parts.records.find(project, ref)
    if (branch) this.#doubted.add(keyOf(branch))
  }

  /** The branches of these projects, or of all if none is named, that fail their checks. */
  redBranches(projects: readonly string[]): Branch[] {
    const branches = this.parts.records
      .all()
      .filter(({ project }) => projects.length === 0 || projects.includes(project))
    this.catchUp(branches)
    return branches.filter(isRed)
  }

  settingsChanged(): void {
    const { checks, records } = this.parts
    for (const branch of records.all()) {
      const names = checks.afterLandOf(branch.project).map((check) => check.name)
      records.save(branch, { checks: branch.checks.filter((check) => names.includes(check.name)) })
      this.#doubted.add(keyOf(branch))
      this.#wake(branch)
    }
  }

  /** Nothing watches for commits made by hand, so whoever asks about these branches has them looked at. */
  catchUp(branches = this.parts.records.all()): void {
    for (const branch of branches) this.#wake(branch)
  }

  /** Call once the calls have been cancelled. */
  async close(): Promise<void> {
    this.#started = false
    await Promise.all(this.#following.values())
  }

  #wake(branch: Branch): void {
    this.#woken.add(keyOf(branch))
    if (this.#started && !this.#following.has(keyOf(branch))) this.#following.set(keyOf(branch), this.#follow(branch))
  }

  async #follow(branch: Branch): Promise<void> {
    // A land wakes it from inside a transaction.
    await Promise.resolve()
    try {
      while (this.#started && !this.parts.calls.closing && this.#woken.delete(keyOf(branch)))
        await this.#step(this.parts.records.current(branch))
    } catch (error) {
      this.parts.log.error(`The checks of ${branchOf(branch.ref)} in ${branch.project} could not be run.`, error)
    }
    this.#following.delete(keyOf(branch))
  }

  /** The head and one step of each bisection take turns, so that neither starves the other. */
  async #step(branch: Branch): Promise<void> {
    const { checks, records, coordination, calls, isUndone } = this.parts
    const { targets, lands } = coordination
    const project = targets.projects().find(({ name }) => name === branch.project)
    const wanted = checks.afterLandOf(branch.project)
    const head = project && wanted.length > 0 ? await targets.head(project, branch.ref) : null
    const isDue = this.#doubted.delete(keyOf(branch)) || head !== branch.head
    if (!project || head === null) return records.forget(branch)
    const suspects = new Suspects(project.repository, lands, isUndone)
    try {
      for (const check of isDue ? wanted : []) {
        const result = await this.#run(check, project, branch, head, 'health')
        this.#note(branch, await suspects.after(standingOf(records.current(branch), check), result, head, branch.head))
      }
      if (isDue) records.save(branch, { head })
      for (const check of wanted) {
        const standing = standingOf(records.current(branch), check)
        if (!standing?.narrowing) continue
        const passesAt = async (commit: string): Promise<boolean> =>
          (await this.#run(check, project, branch, commit, 'bisect')).passed
        this.#note(branch, await suspects.narrowed(standing, passesAt))
        this.#woken.add(keyOf(branch))
      }
    } catch (error) {
      if (!(error instanceof CheckCancelled)) throw error
      // A check that the operator cancelled waits for the next land. After a shutdown, the next host runs it.
      if (!calls.closing)
        records.save(branch, {
          head,
          checks: records.current(branch).checks.map((check) => ({ ...check, narrowing: false })),
        })
    }
  }

  async #run(
    check: CheckSettings,
    project: OpenProject,
    { ref }: Branch,
    commit: string,
    purpose: 'health' | 'bisect',
  ): ReturnType<Checks['run']> {
    const beside = await layoutAt(this.parts.coordination.targets, ref)
    return this.parts.checks.run({ check, own: { project, commit }, beside, ref, purpose })
  }

  #note(known: Branch, standing: Standing): void {
    const { checks, records } = this.parts
    const branch = records.current(known)
    const was = standingOf(branch, standing)
    const standings = checks
      .afterLandOf(branch.project)
      .flatMap((check) => (check.name === standing.name ? standing : (standingOf(branch, check) ?? [])))
    records.save(branch, { checks: standings })
    if (!standing.narrowing && (!was || was.narrowing || was.passed)) this.#tellCulprit(branch, standing)
  }

  #tellCulprit({ ref }: Branch, { name, suspects: [suspect], output }: Standing): void {
    if (suspect?.agent === undefined) return
    const { commit, changeset } = suspect
    const text = `Your changeset ${changeset} turned ${branchOf(ref)} red: the check "${name}" fails since then.\n${output}`
    const about = { agent: HOST, changeset, commit, untrusted: { text } }
    this.parts.coordination.mailbox.post(suspect.agent, about, BY_HOST)
  }
}

function standingOf({ checks }: Branch, { name }: { name: string }): Standing | undefined {
  return checks.find((check) => check.name === name)
}
