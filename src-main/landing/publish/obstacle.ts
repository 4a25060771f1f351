import type { Objection } from '../../base/git/checkout-files'

/** Every land on a branch must wait. Another try is due once a file in `watch` is touched; with none, at any time. */
export interface Held {
  kind: 'held'
  /** Missing if the lands of every project wait. */
  project?: string
  reason: string
  watch: string[]
}

/** What keeps a whole batch from its branches. Nothing has landed. */
export type Obstacle =
  | Held
  /** A branch, a checkout or a changeset is no longer as the batch found it. */
  | { kind: 'outdated' }
  /** Git would not touch a checkout. */
  | ({ kind: 'objection'; project: string } & Objection)
  /** Another machine's push reached the remote first. */
  | { kind: 'lost_race' }
  /** A hook of the remote said no. */
  | { kind: 'declined'; error: Error }

export const OUTDATED: Obstacle = { kind: 'outdated' }
