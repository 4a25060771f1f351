import { messageOf } from '@shared/failure'
import { NAMES } from '../cast'
import { check, type Scene, type Step } from '../scene'
import { CROWD } from './crowd'
import { DUPLICATE } from './duplicate'
import { OPENING } from './opening'
import { RED_BRANCH } from './red-branch'
import { RUNAWAY } from './runaway'
import { TASKS } from './tasks'
import { WORKTREES } from './worktrees'

const ENDING: Step = {
  caption: 'That was twenty agents on one branch. Drag along the timeline to see any moment again.',
  claim: 'Every agent but eli, whose task was a duplicate, is an author on main, and the checkout is clean.',
  async play(scene) {
    scene.show({ view: 'timeline' })
    const authors = (await scene.git('log', '--format=%an', 'main')).split('\n')
    const missing = NAMES.filter((name) => !authors.includes(name))
    check(missing.join() === 'eli', `These have no commit on main: ${missing.join(', ') || 'none'}.`)
    await scene.until('the checkout to follow main', async () => (await scene.git('status', '--porcelain')) === '')
  },
}

export const STORY: readonly Step[] = [
  ...OPENING,
  ...DUPLICATE,
  ...RED_BRANCH,
  ...CROWD,
  ...WORKTREES,
  ...RUNAWAY,
  ...TASKS,
  ENDING,
]

export interface Audience {
  /** The step begins when this resolves. `number` counts from 1. */
  before(step: Step, number: number): void | Promise<void>
  after(step: Step, problem?: string): void
}

export interface Verdict {
  claim: string
  holds: boolean
  problem?: string
}

/** One playing of the story. Each step builds on the last, so the first that fails ends it. */
export class Telling {
  #played = 0
  /** Why the story ended early. */
  problem: string | undefined

  async play(scene: Scene, audience: Audience): Promise<void> {
    for (const step of STORY) {
      try {
        await audience.before(step, this.#played + 1)
        await step.play(scene)
      } catch (error) {
        this.problem = messageOf(error)
        return audience.after(step, this.problem)
      }
      this.#played++
      audience.after(step)
    }
  }

  /** A claim that was not reached does not hold. */
  verdicts(): Verdict[] {
    const failed = STORY.findIndex(({ claim }, index) => claim && index >= this.#played)
    return STORY.flatMap(({ claim }, index): Verdict[] => {
      if (!claim) return []
      if (index < this.#played) return [{ claim, holds: true }]
      return [{ claim, holds: false, problem: (index === failed && this.problem) || 'The story ended before this.' }]
    })
  }
}
