import { ownerName } from './owners-file'

export interface CodeownersRule {
  /** A glob for each name of a path, from the root. */
  globs: string[]
  owners: string[]
}

const ANY_FOLDERS = '**'
// A backslash keeps the next character, such as a space, in the word.
const WORD = /(?:\\.|\S)+/g

export function parseCodeowners(text: string): CodeownersRule[] {
  return text.split('\n').flatMap((line) => {
    const words: string[] = line.match(WORD) ?? []
    const comment = words.findIndex((word) => word.startsWith('#'))
    const [pattern, ...written] = comment < 0 ? words : words.slice(0, comment)
    // GitHub has no negation, and skips such a line.
    if (pattern === undefined || pattern.startsWith('!')) return []
    const owners = written.flatMap((word) => word.split(',')).map(ownerName)
    return [{ globs: globsOf(pattern), owners: owners.filter((name) => name !== '') }]
  })
}

/** The last rule that matches decides, even if it names nobody. */
export function codeownersOf(rules: readonly CodeownersRule[], file: string): readonly string[] {
  const names = file.split('/')
  return rules.findLast((rule) => matches(rule.globs, names, ANY_FOLDERS, matchesName))?.owners ?? []
}

function globsOf(pattern: string): string[] {
  const globs = pattern.split('/').filter((glob) => glob !== '')
  const anchored = pattern.slice(0, -1).includes('/')
  const start = anchored ? [] : [ANY_FOLDERS]
  const name = globs.at(-1) === ANY_FOLDERS ? ['*'] : []
  if (pattern.endsWith('/')) return [...start, ...globs, ...name, '*', ANY_FOLDERS]
  if (name.length > 0) return [...start, ...globs, ...name]
  // Unlike in .gitignore, `docs/*` stops at the files of that very folder.
  return anchored && globs.at(-1) === '*' ? globs : [...start, ...globs, ANY_FOLDERS]
}

function matchesName(glob: string, name: string): boolean {
  if (!/[*?\\]/.test(glob)) return glob === name
  const parts = glob.match(/\\?./gsu) ?? []
  return matches(
    parts,
    Array.from(name),
    '*',
    (part, letter) => part === '?' || part.replace(/^\\(?=.)/, '') === letter,
  )
}

/** Wildcard matching in which `star` stands for any run of items. No pattern can make it slow, as a regex could be. */
function matches(
  pattern: readonly string[],
  items: readonly string[],
  star: string,
  fits: (part: string, item: string) => boolean,
): boolean {
  let [part, item, lastStar, covered] = [0, 0, -1, 0]
  while (item < items.length) {
    const wanted = pattern[part]
    if (wanted === star) [lastStar, covered] = [part++, item]
    else if (wanted !== undefined && fits(wanted, items[item] ?? '')) [part, item] = [part + 1, item + 1]
    else if (lastStar >= 0) [part, item] = [lastStar + 1, ++covered]
    else return false
  }
  return pattern.slice(part).every((rest) => rest === star)
}
