export type Section = 'files' | 'owners' | 'history' | 'in_flight' | 'duplicates' | 'ref_health' | 'notes'

// This much is said whatever the budget, so it must fit the smallest budget.
const MAX_UNREAD_PROJECTS = 8

/** One thing that a pack could say. */
export interface Fact {
  section: Section
  /** The lowest ranks get the budget first. It does not change the order within a section. */
  rank: number
  item: object
  /** Facts of a section with the same key share one item, which lists their paths under `untrusted.paths`. */
  shared?: { key: string; path: string }
}

export type Pack = Record<Section, object[]> & {
  /** How many facts of each section were left out, at least. */
  cut: { section: Section; count: number }[]
  omitted: string[]
  /** An error code for each part in `omitted`. */
  omitted_because?: Record<string, string>
  /** The first of the projects that it should cover and that cannot be read. */
  unread_projects?: string[]
}

export interface Missing {
  /** Files that were not even looked at. */
  unexamined: number
  omitted: ReadonlyMap<string, string>
  unread?: readonly string[]
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

function withPaths(item: object, paths: string[]): object {
  const untrusted = 'untrusted' in item && typeof item.untrusted === 'object' ? item.untrusted : undefined
  return { ...item, untrusted: { ...untrusted, paths } }
}

function assemble(
  facts: readonly Fact[],
  chosen: ReadonlySet<Fact>,
  { unexamined, omitted, unread = [] }: Missing,
): Pack {
  const pack: Pack = {
    files: [],
    owners: [],
    history: [],
    in_flight: [],
    duplicates: [],
    ref_health: [],
    notes: [],
    cut: [],
    omitted: [...omitted.keys()],
    ...(omitted.size > 0 && { omitted_because: Object.fromEntries(omitted) }),
    ...(unread.length > 0 && { unread_projects: unread.slice(0, MAX_UNREAD_PROJECTS) }),
  }
  const cut = new Map<Section, number>(unexamined > 0 ? [['files', unexamined]] : [])
  const groups = new Map<string, string[]>()
  for (const fact of facts) {
    const { section, item, shared } = fact
    if (!chosen.has(fact)) cut.set(section, (cut.get(section) ?? 0) + 1)
    else if (!shared) pack[section].push(item)
    else {
      let paths = groups.get(section + shared.key)
      if (!paths) {
        groups.set(section + shared.key, (paths = []))
        pack[section].push(withPaths(item, paths))
      }
      paths.push(shared.path)
    }
  }
  pack.cut = [...cut].map(([section, count]) => ({ section, count }))
  return pack
}

/** The pack of the best-ranked facts whose JSON fits `budgetBytes`. */
export function fitBudget(facts: readonly Fact[], missing: Missing, budgetBytes: number): Pack {
  const whole = assemble(facts, new Set(facts), missing)
  if (bytesOf(whole) <= budgetBytes) return whole
  const chosen = new Set<Fact>()
  const opened = new Set<string>()
  // With nothing chosen, `cut` is as long as it can get.
  let left = budgetBytes - bytesOf(assemble(facts, chosen, missing))
  for (const fact of facts.toSorted((a, b) => a.rank - b.rank)) {
    const { section, item, shared } = fact
    const joins = shared && opened.has(section + shared.key)
    const cost = 1 + bytesOf(joins ? shared.path : shared ? withPaths(item, [shared.path]) : item)
    if (cost > left) continue
    left -= cost
    chosen.add(fact)
    if (shared) opened.add(section + shared.key)
  }
  return assemble(facts, chosen, missing)
}
