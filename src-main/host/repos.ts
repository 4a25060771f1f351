import { FanOut } from '../repos/fan-out'
import { commandTools } from '../tools/repos/commands'
import type { ReposServices } from '../tools/repos/repos-tool'
import type { Core } from './core'
import type { Part } from './part'

export type ReposLinks = Pick<ReposServices, 'worktreeOf'>

export function wireRepos(core: Core, links: ReposLinks = {}): Part {
  const services = { ...core, ...links, fanOut: new FanOut(core.workspace, core.locks) }
  return { tools: commandTools(services) }
}
