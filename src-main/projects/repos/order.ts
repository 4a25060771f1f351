import { type Needs, reachable, roundsOf } from '@shared/dependencies'
import { Failure } from '@shared/failure'
import type { ListedProject } from '../../base/workspace/project'

export interface Dependencies {
  needs: Needs
  /** What projects depend on that no project is called or provides. */
  unresolved: { project: string; depends_on: string }[]
}

/** An entry of `depends_on` means the project of that name, or else every other project that provides it. */
export function dependenciesOf(projects: readonly ListedProject[]): Dependencies {
  const names = new Set(projects.map((project) => project.name))
  const providers = new Map<string, string[]>()
  for (const { name, provides } of projects)
    for (const thing of provides) providers.set(thing, [...(providers.get(thing) ?? []), name])
  const needs = new Map<string, string[]>()
  const unresolved: Dependencies['unresolved'] = []
  for (const { name, dependsOn } of projects) {
    const needed = dependsOn.flatMap((wanted) => {
      if (names.has(wanted)) return [wanted]
      if (!providers.has(wanted)) unresolved.push({ project: name, depends_on: wanted })
      return providers.get(wanted)?.filter((provider) => provider !== name) ?? []
    })
    needs.set(name, [...new Set(needed)])
  }
  return { needs, unresolved }
}

/** `names` and all that they need, each after what it needs. Throws if those hold a cycle. */
export function orderWithNeeds(needs: Needs, names: readonly string[]): string[] {
  const wanted = reachable(needs, names)
  const order = roundsOf(needs)
    .flat()
    .filter((name) => wanted.delete(name))
  const [stuck] = wanted
  if (stuck === undefined) return order
  const trail = new Set<string>()
  let at = stuck
  while (!trail.has(at)) {
    trail.add(at)
    at = needs.get(at)?.find((name) => wanted.has(name)) ?? at
  }
  const cycle = [...[...trail].slice([...trail].indexOf(at)), at].join(' -> ')
  throw new Failure('dependency_cycle', `The projects depend on each other in a cycle: ${cycle}.`, {
    hint: 'Remove one of these depends_on from the manifest.',
  })
}
