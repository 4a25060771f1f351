export interface OwnersFile {
  names: string[]
  /** The owners of the folders above do not count here. */
  noParent: boolean
}

/** People write an agent as they would mention it, with an `@` before its name. */
export function ownerName(written: string): string {
  return written.replace(/^@/, '')
}

/** A name a line. Lines of other tools' dialects, such as `per-file`, name nobody. */
export function parseOwnersFile(text: string): OwnersFile {
  const file: OwnersFile = { names: [], noParent: false }
  for (const written of text.split('\n')) {
    const line = (written.split('#', 1)[0] ?? '').trim()
    if (/^(set\s+)?noparent$/i.test(line)) file.noParent = true
    else if (/^@?[^\s:=@][^\s:=]*$/.test(line)) file.names.push(ownerName(line))
  }
  return file
}
