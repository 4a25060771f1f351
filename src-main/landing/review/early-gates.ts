import type { CheckResult } from '@shared/changesets'
import { Upkeep } from '../../base/async/upkeep'
import { CheckCancelled } from '../../projects/checks/checks'
import { Lanes, planChangeset } from '../build/plan-changeset'
import type { Changeset } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'

type EarlyGateParts = Needs<'log' | 'settings' | 'targets' | 'checks' | 'changesets' | 'life' | 'queue' | 'verifier'>

function awaitsReview({ outcome }: Changeset): boolean {
  return outcome.waiting_for === 'review'
}

/**
 * Runs the gates on the changesets that wait for review, so that nobody reviews work that fails them. It runs outside the
 * queue and takes one changeset at a time, so it holds up no land. The gates still judge the land itself.
 */
export class EarlyGates {
  readonly #upkeep: Upkeep
  /** The changesets that have had their turn during their present wait. */
  readonly #tried = new Set<string>()
  #running: { id: string; outdated: AbortController } | undefined

  constructor(private readonly parts: EarlyGateParts) {
    const { log, settings, changesets, life } = parts
    this.#upkeep = new Upkeep(log, 'The gates of a changeset in review could not be run.', (closing) =>
      this.#tryNext(closing),
    )
    life.changed.listen((changeset) => {
      if (!awaitsReview(changeset)) {
        this.#tried.delete(changeset.id)
        if (this.#running?.id === changeset.id) this.#running.outdated.abort()
      }
      // A land may also have cleared the way for a later changeset of its agent.
      if (changesets.openOf(changeset.agent).some(awaitsReview)) this.start()
    })
    settings.changed.listen(() => {
      this.#tried.clear()
      this.#running?.outdated.abort()
      this.start()
    })
  }

  start(): void {
    void this.#upkeep.run()
  }

  close(): Promise<void> {
    return this.#upkeep.close()
  }

  /** A changeset that builds on an earlier one would fail without it, so it waits until that has landed. */
  #isDue(changeset: Changeset): boolean {
    const { changesets, checks } = this.parts
    if (!awaitsReview(changeset) || this.#tried.has(changeset.id) || changesets.aheadOf(changeset)[0]) return false
    return changeset.outcome.checks !== undefined || changeset.parts.some(({ project }) => checks.gatesOf(project)[0])
  }

  async #tryNext(closing: AbortSignal): Promise<void> {
    const { settings, changesets, life, queue } = this.parts
    const id = settings.awaitsTrust() ? undefined : changesets.open().find((one) => this.#isDue(one))?.id
    if (id === undefined) return
    const outdated = new AbortController()
    const signal = AbortSignal.any([closing, outdated.signal])
    this.#tried.add(id)
    this.#running = { id, outdated }
    try {
      await queue.ticketOf(id)?.finished
      const results = signal.aborted ? undefined : await this.#run(id, signal)
      while (queue.ticketOf(id) && !signal.aborted) await queue.ticketOf(id)?.finished
      if (results && !signal.aborted) life.apply(id, { type: 'set_back', setback: judged(changesets.get(id), results) })
    } catch (error) {
      if (!(error instanceof CheckCancelled)) throw error
    } finally {
      this.#running = undefined
      this.start()
    }
  }

  /** Nothing if it would not merge. That is reported when it is approved. */
  async #run(id: string, signal: AbortSignal): Promise<CheckResult[] | undefined> {
    const { targets, changesets, verifier } = this.parts
    changesets.buildOnLanded(changesets.get(id))
    const changeset = changesets.get(id)
    const { planned, conflicts } = await planChangeset(changeset, new Lanes(targets), changesets.blobsOf(changeset))
    return conflicts.length > 0 ? undefined : verifier.tryAlone(planned, signal, changeset.call)
  }
}

function judged({ outcome }: Changeset, checks: CheckResult[]): Setback {
  if (checks.some(({ passed }) => !passed)) return { status: 'failed_checks', checks }
  return { ...outcome, status: 'waiting', checks: checks.length > 0 ? checks : undefined }
}
