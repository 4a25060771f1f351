import { Failure } from '@shared/failure'
import { firstAndRest } from '@shared/sentences'
import picomatch from 'picomatch'
import { hasAnyBranch, readRef } from '../base/git/refs'
import { trackingRef } from '../base/sync/transfers'
import type { Project } from '../base/workspace/project'
import { parseSettings, type SettingsValues } from '../base/workspace/settings-file'
import type { Foundation } from './foundation'
import { branchOf } from './targets'

const MAX_WARNINGS = 20

type Places = Foundation<'workspace' | 'repositories'>

/** Warns of the projects and branches that settings name and that do not exist. It is no error: they may come later. */
export async function missingNamesWarning(settingsText: string, places: Places): Promise<string | undefined> {
  try {
    const values = parseSettings(Buffer.from(settingsText))
    const known = places.workspace.listedWithRoot().map(({ name }) => name)
    const all = [...missingProjects(values, known), ...(await missingBranches(values, places))]
    const more = all.length > MAX_WARNINGS ? [`There are ${all.length - MAX_WARNINGS} more of these.`] : []
    return [...all.slice(0, MAX_WARNINGS), ...more].join(' ') || undefined
  } catch (error) {
    // Settings or a manifest that cannot be read are reported as that.
    if (error instanceof Failure) return undefined
    throw error
  }
}

function quoted(names: readonly string[]): string {
  return firstAndRest(names.map((name) => `"${name}"`))
}

function missingProjects({ checks, projects, knowledge }: SettingsValues, known: readonly string[]): string[] {
  const stray = (names: readonly string[] = []): string[] => names.filter((name) => !known.includes(name))
  const effects = [
    ...checks.flatMap((check) =>
      stray(check.projects).map((name) => `The check "${check.name}" does not run for "${name}"`),
    ),
    ...stray(Object.keys(projects)).map((name) => `The settings under "projects" do not apply to "${name}"`),
    ...stray(knowledge === undefined ? [] : [knowledge]).map((name) => `Notes cannot be kept in "${name}"`),
  ]
  if (effects.length === 0) return []
  return [
    ...effects.map((effect) => `${effect}: there is no such project.`),
    `This workspace has ${quoted(known) || 'none'}.`,
  ]
}

async function missingBranches(values: SettingsValues, { workspace, repositories }: Places): Promise<string[]> {
  const projects = workspace.listedWithRoot().flatMap((listed) => {
    const project = workspace.tryOpen(listed)
    return project instanceof Failure ? [] : [project]
  })
  const own = ({ name }: Project): SettingsValues['projects'][string] | undefined =>
    Object.hasOwn(values.projects, name) ? values.projects[name] : undefined
  const has = async (project: Project, branch: string): Promise<boolean> => {
    const [repository, ref] = [repositories.at(project.dir), `refs/heads/${branchOf(branch)}`]
    const tracking = trackingRef({ remote: own(project)?.remote ?? values.remote, ref })
    return ((await readRef(repository, ref)) ?? (await readRef(repository, tracking))) !== null
  }

  const warnings: string[] = []
  for (const project of projects) {
    const target = own(project)?.target ?? values.target
    // The first land in a repository with no commit makes its target.
    if (target !== undefined && !(await has(project, target)) && (await hasAnyBranch(project.dir)))
      warnings.push(`Lands in project "${project.name}" are refused: its target "${target}" does not exist.`)
  }
  for (const branch of values.review.refs.filter((ref) => !picomatch.scan(ref).isGlob)) {
    const found = await Promise.all(projects.map((project) => has(project, branch)))
    if (!found.includes(true)) warnings.push(`Review of "${branch}" guards nothing: no project has such a branch.`)
  }
  return warnings
}
