import { grepCheckout, type Match } from '../../base/git/grep'
import { tracksIgnoredFiles } from '../../base/git/ls-files'

export const MAX_MATCHES = 50

export interface Search {
  pattern: string
  filePattern?: string
  signal: AbortSignal
}

export async function searchCheckout(
  dir: string,
  { pattern, filePattern, signal }: Search,
): Promise<{ matches: Match[]; truncated: boolean }> {
  const grep = { pattern, globs: filePattern ? globsOf(filePattern) : [], limit: MAX_MATCHES + 1, signal }
  let matches = await grepCheckout(dir, { ...grep, untracked: true })
  // That search passes over every ignored file, even one that is tracked.
  if (matches.length <= MAX_MATCHES && (await tracksIgnoredFiles(dir, signal))) {
    const searched = new Set(matches.map((match) => match.path))
    const tracked = await grepCheckout(dir, { ...grep, untracked: false })
    matches = [...matches, ...tracked.filter((match) => !searched.has(match.path))]
  }
  return { matches: matches.slice(0, MAX_MATCHES), truncated: matches.length > MAX_MATCHES }
}

/** A pattern with no `/` holds in every folder. Git knows no `{a,b}`, so one such group is spelt out. */
function globsOf(filePattern: string): string[] {
  const glob = filePattern.includes('/') ? filePattern : `**/${filePattern}`
  const [, before, choices, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? []
  return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [glob]
}
