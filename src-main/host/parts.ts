import type { NoticeRider } from '../tools/tool'
import type { Core } from './core'
import { wireHistory } from './history'
import type { Part } from './part'
import { wireRepos } from './repos'
import { wireSwarm } from './swarm'

/** Builds every part. One that needs another is handed it here. */
export function wireParts(core: Core): { parts: Part[]; rider: NoticeRider } {
  const swarm = wireSwarm(core)
  const repos = wireRepos(core)
  return { parts: [swarm, wireHistory(swarm.coordination, swarm.history), repos], rider: swarm.rider }
}
