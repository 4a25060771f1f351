import type { OpenProject, Targets } from '../../coordination/targets'

/** One project at one commit. */
export interface Placed {
  project: OpenProject
  commit: string
}

/** What a check sees: the projects side by side, each outer one before those inside it. */
export type Layout = readonly Placed[]

/** Every project at its branch `ref`, or without one at its default target. */
export async function layoutAt(targets: Targets, ref: string): Promise<Layout> {
  const placed = targets.projects().map(async (project) => {
    const commit = await targets.startOf(project, ref)
    return commit === null ? [] : [{ project, commit }]
  })
  return withCommits([], (await Promise.all(placed)).flat())
}

/** Of several for one project, the last counts. */
export function withCommits(layout: Layout, changed: readonly Placed[]): Layout {
  const byName = new Map([...layout, ...changed].map((placed) => [placed.project.name, placed]))
  return [...byName.values()].toSorted((a, b) => (a.project.path < b.project.path ? -1 : 1))
}
