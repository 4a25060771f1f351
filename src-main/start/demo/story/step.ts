import type { Scene } from '../scene'

export interface Step {
  caption: string
  /** What has been shown to be true once `play` has resolved. */
  claim?: string
  /** Something that a presenter may do by hand first. `play` does it if they have not. */
  cue?: { prompt: string; isTaken(scene: Scene): Promise<boolean> }
  play(scene: Scene): Promise<void>
}
