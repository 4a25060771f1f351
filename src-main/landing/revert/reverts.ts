import { MAX_REVERTED, type RevertPreview, type RevertScope } from '@shared/api/gates'
import { type Cause, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { revertObstacle } from '@shared/sentences'
import pLimit from 'p-limit'
import { joinPatches, patchBetween } from '../../base/git/diff-tree'
import { type Changeset, netChanges, type Part } from '../changesets/changeset'
import { nothingToLand } from '../changesets/draft'
import { wrongStatus } from '../life/transition'
import type { Needs } from '../parts'
import { oppositeOf, planRevert, revertMessage } from './revert-plan'

/** Undoes landed changesets with a new one, which goes through the queue like any other. */
export class Reverts {
  /** Requests take turns, so that a repeat finds the first revert. */
  readonly #inTurn = pLimit(1)

  constructor(private readonly parts: Needs<'coordination' | 'changesets' | 'decisions' | 'intake' | 'pullRequests'>) {}

  async preview(scope: RevertScope): Promise<RevertPreview> {
    const landed = this.#landedIn(scope)
    await this.parts.pullRequests.requireRevertible(landed)
    const { entries, undoings } = await planRevert(this.parts.coordination.targets, landed.slice(0, MAX_REVERTED))
    const patches = undoings.map(async ({ project: { repository, path }, part, tip }) =>
      patchBetween(repository, part.base, await repository.treeish(tip), { prefix: path }),
    )
    return { changesets: entries, more: landed.length > MAX_REVERTED, ...joinPatches(await Promise.all(patches)) }
  }

  /** Queues a revert of the named changesets. Nothing if all are reverted already. */
  submit(ids: readonly string[], reason: string | undefined, cause: Cause): Promise<Changeset | undefined> {
    return this.#inTurn(async () => {
      const { changesets, decisions, intake, coordination } = this.parts
      const named = [...new Set(ids)].map((id) => changesets.get(id))
      for (const changeset of named) this.#refuseBroughtBack(changeset)
      const originals = named
        .filter(({ outcome }) => outcome.status !== 'reverted')
        .map(mustBeLanded)
        .toSorted((a, b) => b.updatedAt - a.updatedAt)
      const [newest] = originals
      if (!newest) return undefined
      const reverts = { changesets: originals.map(({ id }) => id), reason }
      const open = changesets.open().filter((one) => one.reverts?.changesets.some((id) => ids.includes(id)))
      const same = open.find((one) => one.reverts?.changesets.join() === reverts.changesets.join())
      if (same) return decisions.retry(same, false, cause).then(() => same)

      const parts = await this.#partsFor(newest, originals, reason)
      const message = originals.length === 1 ? revertMessage(newest, reason) : `Revert ${originals.length} changesets`
      const files = parts.flatMap(({ project, steps }) =>
        netChanges(steps).map(({ path }) => joinPath(coordination.targets.project(project).path, path)),
      )
      const draft = { source: 'arguments' as const, message, parts, files, sent: [], blobs: new Map(), reverts }
      const revert = intake.submit(cause.actor, draft, cause)
      decisions.supersede(open, revert, cause)
      return revert
    })
  }

  /** Reverting a revert brings the work back as a new changeset, and leaves the original's status as it is. */
  #refuseBroughtBack(original: Changeset): void {
    const undoes = `agent = ? AND +status IN ('landed', 'reverted')
      AND EXISTS (SELECT 1 FROM json_each(data, '$.reverts.changesets') WHERE value = ?)`
    let [last, isBack] = [original, true]
    while (last.outcome.status === 'reverted') {
      const [revert] = this.parts.changesets.where(undoes, OPERATOR, last.id)
      if (!revert) return
      ;[last, isBack] = [revert, !isBack]
    }
    if (isBack && last !== original)
      throw new Failure('cannot_revert', `${original.id} was reverted, and ${last.id} has brought its changes back.`, {
        hint: `Revert ${last.id}.`,
      })
  }

  /** A single revert that conflicts is stored all the same, so that it can be resolved. */
  async #partsFor(newest: Changeset, originals: readonly Changeset[], reason: string | undefined): Promise<Part[]> {
    const { targets } = this.parts.coordination
    await this.parts.pullRequests.requireRevertible(originals)
    const { entries, undoings } = await planRevert(targets, originals, reason)
    const blocked = entries.find((entry) => entry.obstacle)
    if (blocked?.obstacle === 'undone')
      throw nothingToLand(`the branch no longer has the changes of ${blocked.changeset}`)
    if (originals.length === 1) return oppositeOf(targets, newest, reason)
    if (!blocked) return undoings.map(({ part }) => part)
    throw new Failure(
      'cannot_revert',
      `${blocked.changeset} cannot be reverted with the rest: ${revertObstacle(blocked)}.`,
      {
        hint: 'Nothing was reverted. Leave that one out, and revert it by itself.',
      },
    )
  }

  /** Newest first, and one more than can be reverted at once. */
  #landedIn(scope: RevertScope): Changeset[] {
    const { changesets, coordination } = this.parts
    if ('changeset' in scope) return [mustBeLanded(changesets.get(scope.changeset))]
    const session = 'session' in scope ? scope.session : null
    const agent = 'agent' in scope ? scope.agent : coordination.sessions.get(scope.session).agent
    const landed = `agent = ?1 AND +status = 'landed' AND (?2 IS NULL OR data ->> 'session' = ?2)`
    return changesets.where(`${landed} ORDER BY updated_at DESC, seq DESC LIMIT ?3`, agent, session, MAX_REVERTED + 1)
  }
}

function mustBeLanded(changeset: Changeset): Changeset {
  if (changeset.outcome.status !== 'landed') throw wrongStatus(changeset, 'Only one that has landed can be reverted.')
  return changeset
}
