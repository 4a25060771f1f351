/** The task, and what a general-purpose agent must know in order to finish it here. */
export function briefed(task: string): string {
  return [
    task,
    'You are in a worktree of your own, and your Swarmdeck session for this task has begun: do not call task_start. ' +
      'Call the swarmdeck tool `context` first, to see what other agents are doing. ' +
      'When the work is finished, land it with `commit_and_land` and `done: true`; if nothing had to change, call `task_end`.',
  ].join('\n\n')
}

const TAKEN_UP =
  'An earlier agent began this task and did not finish it. Its work is in your worktree and has not landed: ' +
  'see it with `git status`, `git diff` and `git log`, and go on from there.'

/** A prompt, followed by what an agent that continues the task must know. The operator's message comes last. */
export function continued(prompt: string, { takes_up, message }: { takes_up?: string; message?: string }): string {
  return [prompt, takes_up && TAKEN_UP, message].filter(Boolean).join('\n\n')
}
