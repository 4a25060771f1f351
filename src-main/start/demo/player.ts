import type { DemoControls, DemoState } from '@shared/api/demo'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { Scene, Step } from './scene'
import { type Audience, STORY } from './story/story'

// Time to find one's way in a new view, and to read the caption aloud.
const READING = { ms: 2500, msPerCharacter: 50 }
const TITLE = 'Twenty scripted agents are about to work on one small web shop. Each claim is checked as it is made.'
const RESUME = 'press Resume. The story waits while everything is paused.'

/** Paces the story for people: holds each step back until the last has been read, or until it is asked for. */
export class Player implements Audience {
  readonly changed = new Signal()
  readonly #woken = new Signal()
  readonly #ended = new AbortController()
  #state: DemoState
  #stepAsked = false

  constructor(
    private readonly scene: Scene,
    controls: DemoControls,
  ) {
    this.#state = { ...controls, step: 0, steps: STORY.length, caption: TITLE, phase: 'resting' }
    scene.focused.listen((focus) => this.#update({ focus }))
    scene.operator.subscribe('events', {}, () => this.#woken.emit())
    scene.operator.lost.listen(() => this.#ended.abort(new Failure('host_lost', 'The demo was stopped before this.')))
  }

  get state(): DemoState {
    return this.#state
  }

  set(controls: Partial<DemoControls>): void {
    this.#update(controls)
    this.#woken.emit()
  }

  /** Plays the next step and pauses. At a cue it does the presenter's part, and a story that was playing goes on. */
  step(): void {
    this.#stepAsked = true
    this.set(this.#state.phase === 'cue' ? {} : { playing: false })
  }

  async before(step: Step, number: number): Promise<void> {
    const { phase, note } = this.#state
    const readingMs = READING.ms + this.#state.caption.length * READING.msPerCharacter
    const began = performance.now()
    for (;;) {
      this.#ended.signal.throwIfAborted()
      const woken = this.#woken.next(this.#ended.signal)
      const { playing, speed, by_hand } = this.#state
      if (await this.scene.isPaused()) {
        this.#update({ phase: 'cue', note: RESUME })
        await woken
        continue
      }
      const cue = by_hand ? step.cue : undefined
      const leftMs = playing && !cue ? began + readingMs / speed - performance.now() : undefined
      if (this.#stepAsked || (leftMs !== undefined && leftMs <= 0) || (await step.cue?.isTaken(this.scene))) break
      this.#update(cue ? { phase: 'cue', note: cue.prompt } : { phase, note })
      const timer = leftMs === undefined ? undefined : setTimeout(() => this.#woken.emit(), leftMs)
      await woken
      clearTimeout(timer)
    }
    this.#woken.emit()
    this.#stepAsked = false
    this.#update({ step: number, caption: step.caption, phase: 'working', note: undefined })
  }

  after(step: Step, problem?: string): void {
    if (problem !== undefined) this.#update({ phase: 'failed', note: problem })
    else if (step === STORY.at(-1)) this.#update({ phase: 'finished', note: 'Every claim held.' })
    else this.#update({ phase: step.claim ? 'holds' : 'resting', note: step.claim })
  }

  #update(changes: Partial<DemoState>): void {
    this.#state = { ...this.#state, ...changes }
    this.changed.emit()
  }
}
