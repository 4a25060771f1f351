import { Failure } from '@shared/failure'
import type { ListedProject } from '../../base/workspace/project'
import type { Workspace } from '../../base/workspace/workspace'

/** Which projects a call is about. At most one of these is given. */
export interface Filter {
  project?: string
  projects?: readonly string[]
  tag?: string
}

export function tagsOf(filter: Filter): string[] {
  return (filter.tag ?? '')
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean)
}

/** The projects of a filter in manifest order. With no filter, all of them and the root. */
export function selectWithRoot(workspace: Workspace, filter: Filter): ListedProject[] {
  return filtered(workspace, filter) ?? workspace.listedWithRoot()
}

/** The selected projects. With no filter, the root is left out unless it is the only project. */
export function selectMembers(workspace: Workspace, filter: Filter): ListedProject[] {
  const chosen = filtered(workspace, filter)
  if (chosen) return chosen
  const all = workspace.listedWithRoot()
  return all.length === 1 ? all : all.filter((project) => project.path !== '')
}

function filtered(workspace: Workspace, filter: Filter): ListedProject[] | undefined {
  const { project, projects } = filter
  const tags = tagsOf(filter)
  const given = [project !== undefined && 'project', projects && 'projects', tags.length > 0 && 'tag'].filter(Boolean)
  if (given.length > 1)
    throw new Failure('invalid_arguments', `"${given.join('" and "')}" cannot be combined. Give one of them.`)
  if (tags.length > 0)
    return workspace.listed().filter((one) => one.path !== '' && one.tags.some((tag) => tags.includes(tag)))
  const names = project === undefined ? projects : [project]
  if (!names) return undefined
  const all = workspace.listedWithRoot()
  const chosen = new Set(names.map((name) => workspace.find(name, all)))
  return all.filter((one) => chosen.has(one))
}
