/** A name in another module. `from` is as the code writes it, and empty for the file's own module. */
export interface Origin {
  from: string
  name: string
}

/** The parameters that a call must fill: those that it may give by position, and those that it must name. */
export interface Signature {
  positional: string[]
  named: string[]
}

export interface Call {
  positional: number
  named: string[]
}

export interface Declaration {
  isExported: boolean
  /** One for each overload. Empty unless it is surely called in these ways alone. */
  signatures: Signature[]
  /** For a name that is only passed on. */
  forward?: Origin
}

export interface Use extends Origin {
  /** The text of its line. */
  line: string
  /** Missing if it is not called, or if its arguments cannot be counted. */
  call?: Call
}

/** What one version of a file declares, and what it uses of the project's other files or its own. */
export interface Names {
  declared: Map<string, Declaration>
  /** The modules whose names it passes on, all of them. */
  stars: string[]
  /** It may have names that are not written in it. */
  isOpen: boolean
  uses: Use[]
}

export function accepts({ signatures }: Declaration, call: Call): boolean {
  const isFilled = ({ positional, named }: Signature): boolean =>
    [...positional.slice(call.positional), ...named].every((name) => call.named.includes(name))
  return signatures.length === 0 || signatures.some(isFilled)
}

/** The uses on lines that `before` does not have. */
export function newUses(before: readonly Use[], after: readonly Use[]): Use[] {
  const keyOf = ({ from, name, line, call }: Use): string => JSON.stringify([from, name, line, call])
  const counts = new Map<string, number>()
  for (const key of before.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1)
  return after.filter((use) => {
    const left = counts.get(keyOf(use)) ?? 0
    counts.set(keyOf(use), left - 1)
    return left <= 0
  })
}
