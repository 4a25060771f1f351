/** A name as a disk sees it that ignores case and Unicode form. Going through upper case joins `σ` and `ς`. */
export function folded(name: string): string {
  return name.normalize('NFD').toUpperCase().toLowerCase()
}

/** Names by their folded form. */
export function byFoldedName(names: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const name of names) groups.set(folded(name), [...(groups.get(folded(name)) ?? []), name])
  return groups
}
