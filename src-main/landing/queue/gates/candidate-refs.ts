import { hash } from 'node:crypto'
import { Turns } from '../../../base/async/turns'
import { deleteRefs, refsLike, setRefs } from '../../../base/git/refs'
import { laneKey } from '../../changesets/changeset'
import type { Needs } from '../../parts'
import type { Candidate } from './run-gates'

/** Keeps candidates from `git gc` while they are checked. What a crash leaves goes with the branch's next check. */
export class CandidateRefs {
  readonly #taken = new Set<string>()
  readonly #cleared = new Set<string>()
  readonly #turns = new Turns()

  constructor(private readonly parts: Needs<'log'>) {}

  /** Resolves to the function that lets go of them. Neither throws: a check can do without its ref. */
  async keep(candidates: readonly Candidate[]): Promise<() => Promise<void>> {
    await Promise.all(candidates.map(({ lane }) => this.#clearOnce(lane)))
    const kept = candidates.map(({ lane, to }) => ({ dir: lane.project.dir, ref: this.#takeName(lane), to }))
    for (const { dir, ref, to } of kept) await this.#set(dir, ref, to)
    return async () => {
      await Promise.all(kept.map(({ dir, ref }) => this.#set(dir, ref, null)))
      for (const { ref } of kept) this.#taken.delete(ref)
    }
  }

  async #clearOnce(lane: Candidate['lane']): Promise<void> {
    const [{ dir }, stem] = [lane.project, stemOf(lane)]
    if (this.#cleared.has(stem)) return
    this.#cleared.add(stem)
    await this.#inTurn(dir, async () => {
      const left = await refsLike(dir, `${stem}-*`)
      if (left.length > 0) await deleteRefs(dir, left)
    })
  }

  #takeName(lane: Candidate['lane']): string {
    const stem = stemOf(lane)
    let number = 1
    while (this.#taken.has(`${stem}-${number}`)) number++
    this.#taken.add(`${stem}-${number}`)
    return `${stem}-${number}`
  }

  #set(dir: string, ref: string, commit: string | null): Promise<void> {
    return this.#inTurn(dir, () => setRefs(dir, [[ref, commit]]))
  }

  #inTurn(dir: string, write: () => Promise<void>): Promise<void> {
    return this.#turns
      .run(dir, write)
      .catch((error) => this.parts.log.error('The ref of a checked candidate could not be written.', error))
  }
}

function stemOf({ project, ref }: Candidate['lane']): string {
  return `refs/swarmdeck/candidates/${hash('sha1', laneKey({ project: project.name, ref }))}`
}
