import { Failure } from '@shared/failure'
import { firstAndRest } from '@shared/sentences'
import { parseSettings } from '../workspace/settings-file'
import type { Workspace } from '../workspace/workspace'

/** A check for a misspelt project never runs, and so guards nothing. It is no error: the project may come later. */
export function strayProjectWarning(settingsText: string, workspace: Workspace): string | undefined {
  try {
    const known = workspace.listedWithRoot().map(({ name }) => name)
    for (const { name, projects = [] } of parseSettings(Buffer.from(settingsText)).checks) {
      const stray = projects.find((project) => !known.includes(project))
      if (stray === undefined) continue
      const present = firstAndRest(known.map((project) => `"${project}"`)) || 'none'
      return `The check "${name}" does not run for "${stray}": there is no such project. This workspace has ${present}.`
    }
  } catch (error) {
    // Settings or a manifest that cannot be read are reported as that.
    if (!(error instanceof Failure)) throw error
  }
  return undefined
}
