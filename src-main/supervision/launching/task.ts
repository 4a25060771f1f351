/** The task, and what a general-purpose agent must know in order to finish it here. */
export function briefed(task: string): string {
  return [
    task,
    'You are in a worktree of your own, and your Swarmdeck session for this task has begun: do not call task_start. ' +
      'Call the swarmdeck tool `context` first, to see what other agents are doing. ' +
      'When the work is finished, land it with `commit_and_land` and `done: true`; if nothing had to change, call `task_end`.',
  ].join('\n\n')
}
