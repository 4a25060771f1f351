/** For each project, in manifest order, the projects that it needs. */
export type Needs = ReadonlyMap<string, readonly string[]>

/** The same graph, read the other way. */
export function dependentsOf(needs: Needs): Needs {
  const dependents = new Map([...needs.keys()].map((name): [string, string[]] => [name, []]))
  for (const [name, needed] of needs) for (const other of needed) dependents.get(other)?.push(name)
  return dependents
}

/** `names` and all that can be reached from them, nearest first. */
export function reachable(graph: Needs, names: Iterable<string>): Set<string> {
  const found = new Set(names)
  for (const name of found) for (const next of graph.get(name) ?? []) found.add(next)
  return found
}

/** Who is affected by a change to a project. No project is in both lists, and it is in neither itself. */
export function impactOf(needs: Needs, project: string): { direct: string[]; transitive: string[] } {
  const dependents = dependentsOf(needs)
  const direct = new Set(dependents.get(project))
  const affected = [...reachable(dependents, [project])].slice(1)
  return { direct: affected.filter((one) => direct.has(one)), transitive: affected.filter((one) => !direct.has(one)) }
}

/** Projects in rounds: each needs only those of earlier rounds. Those in or behind a cycle are in none. */
export function roundsOf(needs: Needs): string[][] {
  const dependents = dependentsOf(needs)
  const position = new Map([...needs.keys()].map((name, at) => [name, at]))
  const unmet = new Map([...needs].map(([name, needed]) => [name, needed.length]))
  const isFreed = (name: string): boolean => unmet.set(name, (unmet.get(name) ?? 0) - 1).get(name) === 0
  const rounds: string[][] = []
  let round = [...needs.keys()].filter((name) => unmet.get(name) === 0)
  while (round.length > 0) {
    rounds.push(round)
    round = round.flatMap((name) => dependents.get(name) ?? []).filter(isFreed)
    round.sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0))
  }
  return rounds
}
