import { taskTools } from '../entry/tools/swarm/tasks'
import type { NoticeRider } from '../entry/tools/tool'
import { Watcher } from '../base/workspace/watch'
import { wireAutomations } from './automations'
import type { Core } from './core'
import { wireDepartures } from './departures'
import { wireGates } from './gates'
import { wireHistory } from './history'
import { wireLaunching } from './launching'
import { wireKnowledge } from './knowledge'
import { wireLanding } from './landing'
import { wireMachines } from './machines'
import type { Part } from './part'
import { wireRepos } from './repos'
import { wireSwarm } from './swarm'
import { keptFresh, wireSync } from './sync'
import { wireTimeline } from './timeline'
import { wireWorktrees } from './worktrees'

/** Builds every part. One that needs another is handed it here. */
export function wireParts(core: Core): { parts: Part[]; rider: NoticeRider } {
  const watcher = new Watcher(core.log, () => core.workspace.listed().map(({ path }) => path))
  const swarm = wireSwarm(core)
  const worktrees = wireWorktrees(core, swarm.coordination, watcher)
  const landing = wireLanding(core, swarm.coordination, worktrees)
  const repos = wireRepos(core, {
    targets: swarm.coordination.targets,
    watcher,
    worktreeOf: (caller, session) => worktrees.worktrees.foldersOf(caller, session),
  })
  const launching = wireLaunching(core, worktrees)
  const machines = wireMachines(core, swarm.coordination)
  const { worktreeLands: lands, pullRequests } = landing.landing
  return {
    parts: [
      { close: () => watcher.close() },
      {
        tools: taskTools(swarm.coordination, { ...swarm.history, ...worktrees, lands, pullRequests }),
      },
      swarm,
      machines,
      worktrees,
      landing,
      wireGates(core, swarm, landing.landing),
      wireHistory(swarm.coordination, swarm.history, landing.landing),
      wireKnowledge(core, swarm, landing.landing),
      repos,
      wireTimeline(core),
      launching,
      wireDepartures(core, swarm.coordination, worktrees),
      wireAutomations(core, launching.launches),
      wireSync(core, swarm.coordination.targets),
    ].map((part) => keptFresh(machines.share(part), core, swarm.coordination.targets)),
    rider: swarm.rider,
  }
}
