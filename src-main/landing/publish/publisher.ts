import { codeOf, messageOf } from '@shared/failure'
import { type Objection, stageChanges } from '../../base/git/checkout-files'
import { type Checkout, usesReftable } from '../../base/git/checkouts'
import type { Change } from '../../base/git/entries'
import { switchCheckout } from '../../base/git/kept-switch'
import { type PreparedMove, prepareMove } from '../../base/git/ref-transaction'
import { contains, readRef } from '../../base/git/refs'
import { AUTH_FAILED, PushDeclined } from '../../base/sync/transfers'
import type { Move } from '../build/candidate'
import type { Landed } from '../changesets/changeset'
import type { Needs } from '../parts'
import { awaitLocks, checkoutOfBranch } from './branch-checkout'
import type { IntendedMove, Intent } from './intents'
import { type Held, type Obstacle, OUTDATED } from './obstacle'
import { completePush, pushMove, severalRemotes } from './push'
import { putBack } from './put-back'

/** A move, with the checkout that moves along. */
export interface Publication extends Move {
  checkout?: Checkout
  adopted?: readonly Change[]
}

type PublisherParts = Needs<'coordination' | 'remotes' | 'intents' | 'life'>

/** Moves branches together with their checkouts, and afterwards lets git say what happened. */
export class Publisher {
  constructor(private readonly parts: PublisherParts) {}

  /** The caller has the projects' turn. Nothing cancels this. Unless it succeeds, `recover` must come next. */
  async publish(publications: readonly Publication[]): Promise<Obstacle | undefined> {
    const pushed = publications.find(({ lane }) => lane.remote)
    if (pushed && publications.length > 1) throw severalRemotes()
    return pushed ? this.#push(pushed) : this.#moveBranches(publications)
  }

  /** Settles what reached its branch, and puts the other checkouts back. The caller has the projects' turn. */
  async recover(intent: Intent): Promise<Held | undefined> {
    const { intents, coordination, remotes } = this.parts
    if (!intents.abandoned().includes(intent)) return undefined
    const moved: IntendedMove[] = []
    for (const move of intent.moves) {
      const branch = { project: coordination.targets.project(move.project), ref: move.ref }
      if (move.remote) {
        if (await completePush(remotes, branch.project, move)) moved.push(move)
        continue
      }
      const { repository } = branch.project
      const { checkout, held } = move.checkout === undefined ? {} : await checkoutOfBranch(branch)
      // A git that the last host started may still be at work.
      const obstacle = held ?? (await awaitLocks(branch, checkout))
      if (obstacle) return obstacle
      const head = await readRef(repository, move.ref)
      if (await contains(repository, head, move.to)) moved.push(move)
      else if (checkout && checkout.dir === move.checkout)
        await putBack(repository, { ...move, dir: checkout.dir, head })
    }
    this.#settle(intent, moved)
    return undefined
  }

  async #push(publication: Publication): Promise<Obstacle | undefined> {
    const move = intended(publication)
    const intent = this.#record([publication])
    try {
      const isPushed = await pushMove(this.parts.remotes, publication.lane.project, move)
      this.#settle(intent, isPushed ? [move] : [])
      return isPushed ? undefined : { kind: 'lost_race' }
    } catch (error) {
      this.parts.intents.abandon(intent)
      if (['push_rejected', AUTH_FAILED].includes(codeOf(error) ?? '')) this.#settle(intent, [])
      if (error instanceof PushDeclined) return { kind: 'declined', error }
      throw error
    }
  }

  async #moveBranches(publications: readonly Publication[]): Promise<Obstacle | undefined> {
    const prepared: PreparedMove[] = []
    let intent: Intent | undefined
    let isSettled = false
    try {
      const late = lockedLate(publications)
      for (const publication of publications.filter((one) => !late.includes(one))) {
        const move = await prepare(publication)
        if ('kind' in move) return move
        prepared.push(move)
        // The lock on the branch holds HEAD too, so what is true now stays true.
        const { checkout, held } = await checkoutOfBranch(publication.lane)
        if (held || checkout?.dir !== publication.checkout?.dir) return held ?? OUTDATED
      }
      intent = this.#record(publications)
      for (const [index, publication] of publications.entries()) {
        const objection = await moveFiles(publication)
        if (!objection) continue
        // Git touched no file here or further on, so what is there is the user's own.
        for (const move of intent.moves.slice(index)) if (move.adopted.length === 0) move.checkout = undefined
        return { kind: 'objection', project: publication.lane.project.name, ...objection }
      }
      for (const move of prepared) await move.commit()
      for (const publication of late) {
        const move = await prepare(publication)
        if ('kind' in move) return move
        prepared.push(move)
        await move.commit()
      }
      this.#settle(intent, intent.moves)
      isSettled = true
      return undefined
    } finally {
      if (!isSettled) await Promise.all(prepared.map((move) => move.abort()))
      if (!isSettled && intent) this.parts.intents.abandon(intent)
    }
  }

  #record(publications: readonly Publication[]): Intent {
    const intent = this.parts.intents.record(publications.map(intended))
    for (const { lane, commits } of publications)
      this.parts.coordination.branchLogs.announce(lane.project.repository, lane.ref, commits)
    return intent
  }

  /** Stores what has landed, in the transaction that forgets the intent. */
  #settle(intent: Intent, moved: readonly IntendedMove[]): void {
    const { intents, life } = this.parts
    const lands = new Map<string, Map<string, Landed>>()
    for (const { project, members } of moved)
      for (const { changeset, landed } of members)
        lands.set(changeset, new Map(lands.get(changeset)).set(project, landed))
    intents.close(intent, () => lands.forEach((landed, id) => life.apply(id, { type: 'published', landed })))
  }
}

/** Locks a branch at the head that the batch started from. */
async function prepare({ lane, to, checkout }: Publication): Promise<PreparedMove | Obstacle> {
  const { project, ref, head } = lane
  const held = await awaitLocks(lane, checkout)
  try {
    return held ?? (await prepareMove(project.repository, { dir: checkout?.dir ?? project.dir, ref, from: head, to }))
  } catch (error) {
    const isLocked = codeOf(error) === 'git_failed' && /File exists|cannot lock references/.test(messageOf(error))
    if (isLocked || (await readRef(project.repository, ref)) !== head) return OUTDATED
    throw error
  }
}

/** Reftable has one lock for all of a repository's branches. A branch with a checkout gets it first; the others follow. */
function lockedLate(publications: readonly Publication[]): Publication[] {
  const homeOf = ({ lane }: Publication): string => lane.project.repository.commonDir
  const inOrder = publications.toSorted((a, b) => Number(!a.checkout) - Number(!b.checkout))
  return inOrder.filter(
    (one) => inOrder.find((first) => homeOf(first) === homeOf(one)) !== one && usesReftable(homeOf(one)),
  )
}

function intended({ lane, to, checkout, adopted = [], members }: Publication): IntendedMove {
  return {
    project: lane.project.name,
    ref: lane.ref,
    remote: lane.remote,
    from: lane.head,
    to,
    checkout: checkout?.dir,
    adopted: adopted.map((change) => change.path),
    members: members.map(({ changeset, landed }) => ({ changeset: changeset.id, landed })),
  }
}

async function moveFiles({ lane, to, checkout, adopted = [] }: Publication): Promise<Objection | undefined> {
  if (!checkout) return undefined
  if (adopted.length > 0) await stageChanges(checkout.dir, adopted, to.length)
  const { repository } = lane.project
  return switchCheckout(repository, checkout.dir, await repository.treeish(lane.head), to)
}
