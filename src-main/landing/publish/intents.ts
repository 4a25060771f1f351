import { newId } from '@shared/ids'
import { z } from 'zod'
import type { Store } from '../../base/store/database'
import { dataRow } from '../../base/store/json-column'
import { landedSchema, laneKey } from '../changesets/changeset'

const intentSchema = z.object({
  id: z.string(),
  moves: z.array(
    z.object({
      project: z.string(),
      ref: z.string(),
      remote: z.string().optional(),
      from: z.string().nullable(),
      to: z.string(),
      /** The folder whose files move with the branch. */
      checkout: z.string().optional(),
      adopted: z.array(z.string()),
      members: z.array(z.object({ changeset: z.string(), landed: landedSchema })),
    }),
  ),
})
export type Intent = z.infer<typeof intentSchema>
export type IntendedMove = Intent['moves'][number]

/** What is about to be published, on disk before any branch or file moves and until the outcome is stored. */
export class Intents {
  /** The intents that a crash or a failure left, which no running batch looks after. */
  readonly #abandoned: Set<Intent>

  constructor(private readonly store: Store) {
    this.#abandoned = new Set(store.all(dataRow(intentSchema), 'SELECT data FROM land_intents'))
  }

  abandoned(): Intent[] {
    return [...this.#abandoned]
  }

  abandon(intent: Intent): void {
    this.#abandoned.add(intent)
  }

  /** Whether an interrupted publish may have left the project's files half written. */
  isUnsettled(name: string): boolean {
    return this.abandoned().some(({ moves }) => moves.some(({ project }) => project === name))
  }

  /** The abandoned intents that concern any of these lanes. */
  unfinished(lanes: readonly string[]): Intent[] {
    return this.abandoned().filter(({ moves }) => moves.some((move) => lanes.includes(laneKey(move))))
  }

  /** Whether a publish of this changeset was cut short, so that only git knows if it has landed. */
  isInDoubt(id: string): boolean {
    const hasIt = ({ members }: IntendedMove): boolean => members.some(({ changeset }) => changeset === id)
    return this.abandoned().some(({ moves }) => moves.some(hasIt))
  }

  record(moves: IntendedMove[]): Intent {
    const intent = { id: newId('intent'), moves }
    this.store.durably(() =>
      this.store.run('INSERT INTO land_intents VALUES (?, ?)', intent.id, JSON.stringify(intent)),
    )
    return intent
  }

  /** Runs `settle` and forgets the intent in one transaction. */
  close(intent: Intent, settle: () => void): void {
    this.store.transaction(() => {
      settle()
      this.store.run('DELETE FROM land_intents WHERE id = ?', intent.id)
    })
    this.#abandoned.delete(intent)
  }
}
