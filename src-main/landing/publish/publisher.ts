import { codeOf, messageOf } from '@shared/failure'
import type { Coordination } from '../../coordination/coordination'
import { type Refusal, stageChanges, switchFiles } from '../../base/git/checkout-files'
import { type Checkout, usesReftable } from '../../base/git/checkouts'
import type { Change } from '../../base/git/entries'
import { type PreparedMove, prepareMove } from '../../base/git/ref-transaction'
import { contains, readRef } from '../../base/git/refs'
import { AUTH_FAILED } from '../../base/sync/remote-errors'
import type { Remotes } from '../../base/sync/remotes'
import type { Move } from '../build/candidate'
import { awaitLocks, checkoutOfBranch } from './branch-checkout'
import { LostRace, Outdated } from './hold'
import type { IntendedMove, Intent, Intents } from './intents'
import { completePush, pushMove, severalRemotes } from './push'
import { putBack } from './put-back'

/** A move, with the checkout that moves along. */
export interface Delivery extends Move {
  checkout: Checkout | undefined
  adopted: readonly Change[]
}

/** Thrown when git would not touch a checkout. Nothing has moved. */
export class Refused extends Outdated {
  readonly project: string
  readonly refusal: Refusal

  constructor(project: string, refusal: Refusal) {
    super(refusal.words)
    this.project = project
    this.refusal = refusal
  }
}

/** Moves branches together with their checkouts, and afterwards lets git say what happened. */
export class Publisher {
  readonly #coordination: Coordination
  readonly #remotes: Remotes
  readonly #intents: Intents
  readonly #settle: (moved: readonly IntendedMove[]) => void

  /** `settle` stores what has landed, inside the transaction that forgets the intent. */
  constructor(
    coordination: Coordination,
    remotes: Remotes,
    intents: Intents,
    settle: (moved: readonly IntendedMove[]) => void,
  ) {
    this.#coordination = coordination
    this.#remotes = remotes
    this.#intents = intents
    this.#settle = settle
  }

  /** The caller has the projects' turn. Nothing cancels this. If it throws, call `recover` before anything else. */
  async publish(deliveries: readonly Delivery[]): Promise<void> {
    const pushed = deliveries.find(({ lane }) => lane.remote)
    if (!pushed) return this.#moveBranches(deliveries)
    if (deliveries.length > 1) throw severalRemotes()
    return this.#push(pushed)
  }

  async #push(delivery: Delivery): Promise<void> {
    const { lane, commits } = delivery
    const move = intended(delivery)
    const intent = this.#intents.record([move])
    this.#coordination.branchLogs.announce(lane.project.repository, lane.ref, commits)
    try {
      if (!(await pushMove(this.#remotes, lane.project, move))) throw new LostRace()
      this.#intents.close(intent, () => this.#settle([move]))
    } catch (error) {
      this.#intents.abandoned.add(intent)
      const isRefusal = error instanceof LostRace || ['push_rejected', AUTH_FAILED].includes(codeOf(error) ?? '')
      if (isRefusal) this.#intents.close(intent, () => {})
      throw error
    }
  }

  async #moveBranches(deliveries: readonly Delivery[]): Promise<void> {
    const prepared: PreparedMove[] = []
    let intent: Intent | undefined
    try {
      const late = lockedLate(deliveries)
      for (const delivery of deliveries.filter((one) => !late.includes(one))) {
        prepared.push(await this.#prepare(delivery))
        // The lock on the branch holds HEAD too, so what is true now stays true.
        if ((await checkoutOfBranch(delivery.lane))?.dir !== delivery.checkout?.dir) throw new Outdated()
      }
      intent = this.#intents.record(deliveries.map(intended))
      for (const { lane, commits } of deliveries)
        this.#coordination.branchLogs.announce(lane.project.repository, lane.ref, commits)
      for (const [index, delivery] of deliveries.entries()) {
        const refusal = await moveFiles(delivery)
        if (!refusal) continue
        // Git touched no file here or further on, so what is there is the user's own.
        for (const move of intent.moves.slice(index)) if (move.adopted.length === 0) move.checkout = undefined
        throw new Refused(delivery.lane.project.name, refusal)
      }
      for (const move of prepared) await move.commit()
      for (const delivery of late) {
        const move = await this.#prepare(delivery)
        prepared.push(move)
        await move.commit()
      }
      const { moves } = intent
      this.#intents.close(intent, () => this.#settle(moves))
    } catch (error) {
      await Promise.all(prepared.map((move) => move.abort()))
      if (intent) this.#intents.abandoned.add(intent)
      throw error
    }
  }

  /** The unfinished publishes that concern any of these branches. */
  unfinished(branches: readonly { project: string; ref: string }[]): Intent[] {
    const concerns = (move: IntendedMove): boolean =>
      branches.some(({ project, ref }) => move.project === project && move.ref === ref)
    return [...this.#intents.abandoned].filter((intent) => intent.moves.some(concerns))
  }

  /** Whether a publish of this changeset was cut short, so that only git knows if it has landed. */
  isInDoubt(changeset: string): boolean {
    return [...this.#intents.abandoned].some(({ moves }) =>
      moves.some(({ members }) => members.some((member) => member.changeset === changeset)),
    )
  }

  /** Settles what reached its branch, and puts the other checkouts back. The caller has the projects' turn. */
  async recover(intent: Intent): Promise<void> {
    if (!this.#intents.abandoned.has(intent)) return
    const moved: IntendedMove[] = []
    for (const move of intent.moves) {
      const branch = { project: this.#coordination.targets.project(move.project), ref: move.ref }
      if (move.remote) {
        if (await completePush(this.#remotes, branch.project, move)) moved.push(move)
        continue
      }
      const { repository } = branch.project
      const checkout = move.checkout === undefined ? undefined : await checkoutOfBranch(branch)
      // A git that the last host started may still be at work.
      await awaitLocks(branch, checkout)
      const head = await readRef(repository, move.ref)
      if (await contains(repository, head, move.to)) moved.push(move)
      else if (checkout && checkout.dir === move.checkout)
        await putBack(repository, { ...move, dir: checkout.dir, head })
    }
    this.#intents.close(intent, () => this.#settle(moved))
  }

  async #prepare({ lane, to, checkout }: Delivery): Promise<PreparedMove> {
    await awaitLocks(lane, checkout)
    try {
      return await prepareMove(lane.project.repository, {
        dir: checkout?.dir ?? lane.project.dir,
        ref: lane.ref,
        from: lane.head,
        to,
      })
    } catch (error) {
      const isLocked = codeOf(error) === 'git_failed' && /File exists|cannot lock references/.test(messageOf(error))
      if (isLocked || (await readRef(lane.project.repository, lane.ref)) !== lane.head) throw new Outdated()
      throw error
    }
  }
}

/** Reftable has one lock for all of a repository's branches. A branch with a checkout gets it first; the others follow. */
function lockedLate(deliveries: readonly Delivery[]): Delivery[] {
  const homeOf = ({ lane }: Delivery): string => lane.project.repository.commonDir
  const inOrder = deliveries.toSorted((a, b) => Number(!a.checkout) - Number(!b.checkout))
  return inOrder.filter(
    (one) => inOrder.find((first) => homeOf(first) === homeOf(one)) !== one && usesReftable(homeOf(one)),
  )
}

function intended({ lane, to, checkout, adopted, members }: Delivery): IntendedMove {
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

async function moveFiles({ lane, to, checkout, adopted }: Delivery): Promise<Refusal | undefined> {
  if (!checkout) return undefined
  if (adopted.length > 0) await stageChanges(checkout.dir, adopted, to.length)
  return switchFiles(checkout.dir, await lane.project.repository.treeish(lane.head), to)
}
