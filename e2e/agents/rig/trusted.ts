import { answeringDialogs } from './dialogs'
import type { Rig } from './rig'

/** Returns once the model is asked. The only answer given is the one that trusts the repository, in Claude Code. */
export async function launchTrusted(rig: Rig, ...request: Parameters<Rig['launch']>) {
  const agent = await rig.launch(...request)
  await (rig.program === 'claude' ? answeringDialogs(agent, () => agent.model.asked()) : agent.model.asked())
  return agent
}
