/** Why a land cannot go on in a checkout yet. */
export interface Hold {
  reason: string
  /** It is worth another try once one of these files has been touched. With none, at any time. */
  watch: string[]
}

/** Thrown when every land on a branch must wait. */
export class Held extends Error {
  readonly hold: Hold
  /** The project whose lands wait. */
  readonly project: string

  constructor(project: string, reason: string, watch: string[]) {
    super(reason)
    this.project = project
    this.hold = { reason, watch }
  }
}

/** Thrown when a branch or its checkout is no longer as the batch found it, so the batch is built again. */
export class Outdated extends Error {}

/** Thrown when another machine's push reached the remote first. */
export class LostRace extends Outdated {}
