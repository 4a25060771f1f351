import { onTestFinished, vi } from 'vitest'
import { Watcher } from '../base/workspace/watch'
import type { TestAgent } from './agent'
import { TestRepo } from './repo'

/** Starts a task with a worktree, and gives that as a repository to edit in. */
export async function startInWorktree(agent: TestAgent, task: string, more: Record<string, unknown> = {}) {
  const started = await agent.start(task, { worktree: true, ...more })
  return Object.assign(new TestRepo(started.worktree), { started, session: started.session as string })
}

/** Lands all that differs in an agent's worktree, and forces it if an overlap stops it. */
export async function landPast(agent: TestAgent, args: Record<string, unknown> = {}) {
  const answer = await agent.try('commit_and_land', args)
  return answer.status === 'stopped'
    ? agent.try('commit_and_land', { changeset: answer.changeset, force: true })
    : answer
}

/** No watch that begins from now on ever tells of anything. */
export function silenceWatcher() {
  const watch = vi.spyOn(Watcher.prototype, 'watch').mockReturnValue(() => {})
  onTestFinished(() => watch.mockRestore())
  return watch
}
