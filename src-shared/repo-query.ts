import { Failure } from './failure'
import type { RepoFacts } from './repos'

const MAX_QUERY_LENGTH = 2000

/** A project that is not cloned has only its tags, and meets no other condition. */
export type Queried = Partial<RepoFacts> & { tags: readonly string[] }
type Condition = (project: Queried, now: number) => boolean

interface Field {
  expected: string
  /** Gives nothing for a value that this field does not take. */
  read(value: string): Condition | undefined
}

const HOUR_MS = 3_600_000
const UNITS: Record<string, number> = { m: HOUR_MS / 60, h: HOUR_MS, d: 24 * HOUR_MS, w: 168 * HOUR_MS }
const LANGUAGE_NAMES = new Map(
  Object.entries({ js: 'javascript', node: 'javascript', ts: 'typescript', py: 'python', golang: 'go' }),
)

function flag(holds: (project: Queried) => boolean | undefined): Field {
  return {
    expected: 'true or false',
    read: (value) => (/^(true|false)$/i.test(value) ? (project) => holds(project) === /true/i.test(value) : undefined),
  }
}

function word(holds: (project: Queried, value: string) => boolean): Field {
  return { expected: 'a name', read: (value) => (project) => holds(project, value) }
}

function isSome(count: number | undefined): boolean | undefined {
  return count === undefined ? undefined : count > 0
}

const ahead = flag((project) => isSome(project.ahead))
const behind = flag((project) => isSome(project.behind))
const language = word((project, value) => {
  const name = value.toLowerCase()
  return project.languages?.includes(LANGUAGE_NAMES.get(name) ?? name) === true
})
const modified: Field = {
  expected: 'a time such as 30m, 24h, 7d or 2w',
  read(value) {
    const [, amount, name = ''] = /^(\d+)([mhdw])$/.exec(value.toLowerCase()) ?? []
    const unit = UNITS[name]
    if (unit === undefined) return undefined
    return ({ last_commit: last = null }, now) => last !== null && now - last.at <= Number(amount) * unit
  },
}

const MAIN_FIELDS = {
  dirty: flag((project) => project.dirty),
  branch: word((project, value) => project.branch === value),
  tag: word((project, value) => project.tags.includes(value)),
  ahead,
  behind,
  has_unpushed: ahead,
  modified_in: modified,
  language,
}
const OTHER_NAMES = { ahead_of_remote: ahead, behind_remote: behind, unpushed: ahead, modified, lang: language }
const FIELDS = new Map(Object.entries({ ...MAIN_FIELDS, ...OTHER_NAMES }))

export const QUERY_HELP = `Join field:value conditions with AND, such as "dirty:true AND tag:backend". Fields: ${Object.keys(MAIN_FIELDS).join(', ')}.`

function invalid(problem: string): Failure {
  return new Failure('invalid_query', problem, { hint: QUERY_HELP })
}

/** Turns a query into its test. Throws a `Failure` that names the first token that is wrong. */
export function parseQuery(query: string): Condition {
  if (query.length > MAX_QUERY_LENGTH) throw invalid(`The query is longer than ${MAX_QUERY_LENGTH} characters.`)
  const tokens = query.split(/\s+/).filter(Boolean)
  if (tokens.length === 0) throw invalid('The query is empty.')
  const conditions: Condition[] = []
  for (const [at, token] of tokens.entries()) {
    if (/^(or|not)$/i.test(token)) throw invalid(`"${token}" is not supported: conditions can only be joined by AND.`)
    if (at % 2 === 0) conditions.push(conditionOf(token))
    else if (token.toLowerCase() !== 'and') throw invalid(`Expected AND before "${token}".`)
  }
  if (tokens.length % 2 === 0) throw invalid(`"${tokens.at(-1)}" has no condition after it.`)
  return (project, now) => conditions.every((holds) => holds(project, now))
}

function conditionOf(token: string): Condition {
  const colon = token.indexOf(':')
  if (colon < 0) throw invalid(`"${token}" is not a condition of the form field:value.`)
  const [name, value] = [token.slice(0, colon), token.slice(colon + 1).replace(/^(["'])(.*)\1$/, '$2')]
  const field = FIELDS.get(name.toLowerCase())
  if (!field) throw invalid(`"${token}" has the unknown field "${name}".`)
  if (value === '') throw invalid(`"${token}" has no value.`)
  const condition = field.read(value)
  if (!condition) throw invalid(`"${token}" has the value "${value}"; expected ${field.expected}.`)
  return condition
}
