import { ownerName } from './owners-file'

interface Rule {
  /** A glob for each name of a path, from the root. */
  globs: string[]
  owners: string[]
  /** The section has no say on these paths. */
  excludes: boolean
}

/** The rules of each section. A file with no heading is one section. */
export type Codeowners = Rule[][]

const ANY_FOLDERS = '**'
// A backslash keeps the next character, such as a space, in the word.
const WORD = /(?:\\.|\S)+/g
// GitLab's `[Name]`, with `^` before it if it is optional, and perhaps a number of approvals after it.
const HEADING = /^\s*\^?\[([^\]]+)\](?:\[[^\]]*\])?(?=\s|$)/

/** A file with a section heading is read by GitLab's rules, and any other by GitHub's unless `isGitLabs` says so. */
export function parseCodeowners(text: string, isGitLabs = false): Codeowners {
  const lines = text.split('\n')
  const forGitLab = isGitLabs || lines.some((line) => HEADING.test(line))
  let section: Rule[] = []
  let usualOwners: string[] = []
  const sections = new Map([['', section]])
  for (const line of lines) {
    const [heading = '', title] = HEADING.exec(line) ?? []
    const words = wordsOf(line.slice(heading.length))
    if (title !== undefined) {
      const name = title.trim().toLowerCase()
      sections.set(name, (section = sections.get(name) ?? []))
      usualOwners = ownersIn(words)
      continue
    }
    const [pattern, ...written] = words
    const excludes = pattern?.startsWith('!') === true
    // GitHub has no negation, and skips such a line.
    if (pattern === undefined || (excludes && !forGitLab)) continue
    const owners = written.length > 0 ? ownersIn(written) : usualOwners
    section.push({ globs: globsOf(pattern.replace(/^!/, ''), forGitLab), owners, excludes })
  }
  return [...sections.values()]
}

/** The owners from all sections. In each, the last rule that matches decides, even if it names nobody. */
export function codeownersOf(sections: Codeowners, file: string): string[] {
  const names = file.split('/')
  const fits = ({ globs }: Rule): boolean => matches(globs, names, ANY_FOLDERS, matchesName)
  return sections.flatMap((rules) =>
    rules.some((rule) => rule.excludes && fits(rule)) ? [] : (rules.findLast(fits)?.owners ?? []),
  )
}

function wordsOf(line: string): string[] {
  const words: string[] = line.match(WORD) ?? []
  const comment = words.findIndex((word) => word.startsWith('#'))
  return comment < 0 ? words : words.slice(0, comment)
}

function ownersIn(words: string[]): string[] {
  return words.flatMap((word) => word.split(',').map(ownerName)).filter((name) => name !== '')
}

function globsOf(pattern: string, forGitLab: boolean): string[] {
  const globs = pattern.split('/').filter((glob) => glob !== '')
  const hasFolder = pattern.slice(0, -1).includes('/')
  const anchored = forGitLab ? pattern.startsWith('/') : hasFolder
  const start = anchored ? [] : [ANY_FOLDERS]
  const name = globs.at(-1) === ANY_FOLDERS ? ['*'] : []
  if (pattern.endsWith('/')) return [...start, ...globs, ...name, '*', ANY_FOLDERS]
  if (name.length > 0) return [...start, ...globs, ...name]
  // Unlike in .gitignore, `docs/*` stops at the files of that very folder.
  return hasFolder && globs.at(-1) === '*' ? [...start, ...globs] : [...start, ...globs, ANY_FOLDERS]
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
