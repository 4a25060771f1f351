import type { Tool } from '../tool'
import { buildTools } from './builds'
import { commandTools } from './commands'
import { fileTools } from './files'
import { gitReadTools } from './git-reads'
import { gitWriteTools } from './git-writes'
import { projectTools } from './projects'
import type { ReposServices } from './repos-tool'
import { stateTools } from './state'

const FAMILIES = [projectTools, stateTools, commandTools, gitReadTools, gitWriteTools, buildTools, fileTools]

export function reposTools(services: ReposServices): Tool[] {
  return FAMILIES.flatMap((family) => family(services))
}
