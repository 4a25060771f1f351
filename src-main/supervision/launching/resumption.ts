import type { Need } from '@shared/steering'
import { type Launch, OVER_BUDGET, type Verdict } from './launch'

/** An unattended launch may be what brings the host down. After this many restarts it waits for the operator. */
const MAX_AUTOMATIC_RESUMES = 5

/** For a launch that the operator has stopped: no later restart resumes it by itself. */
export const ONLY_ON_A_CLICK = { resumes: MAX_AUTOMATIC_RESUMES }

/** Why a launch whose program has ended keeps its session and worktree. Nothing if the launch is over. */
export function reasonToKeep(launch: Launch, { outcome, evidence }: Verdict, hostEnds: boolean): Need | undefined {
  const { conversation, origin, resumption, need } = launch
  if (conversation === undefined) return undefined
  if (evidence === OVER_BUDGET) return origin === 'automation' ? undefined : 'budget'
  if (hostEnds) return 'resume'
  // An automation's next run starts afresh.
  if (origin === 'automation') return undefined
  // Its program was to be resumed, and never started.
  if (resumption) return 'resume'
  return outcome !== 'stopped' && (need === 'api_error' || need === 'usage_limit') ? need : undefined
}

/** Whether a launch that the host's end cut off goes on with no click. */
export function resumesByItself({ resumable, need, origin, unattended, resumes = 0 }: Launch): boolean {
  const isUnattended = origin === 'automation' || (origin === 'queue' && unattended === true)
  return resumable === true && need === 'resume' && isUnattended && resumes < MAX_AUTOMATIC_RESUMES
}

/** What a resumed conversation is told first. `text` is the operator's. */
export function resumePrompt(text: string | undefined): string {
  const news =
    'Your program was ended and has been started again. Your worktree and your Swarmdeck session are as you left them.'
  return `${news} A command or a call that was under way may not have finished.\n\n${text ?? 'Go on with your task.'}`
}
