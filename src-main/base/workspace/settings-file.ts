import picomatch from 'picomatch'
import { z } from 'zod'
import { toolsetSchema } from '@shared/calls'
import { forgeKindSchema } from '@shared/pull-requests'
import { decodeText } from './text'
import { listOf, UserDocument } from './user-document'

export const SETTINGS_FILE = 'swarmdeck.yaml'
// A timer cannot be set much further ahead than this.
const MAX_TIMEOUT_S = 2_000_000
// Each pattern becomes a regular expression, which every path is tried against.
const MAX_PATTERNS = 1000
const MAX_PATTERN_LENGTH = 1024
const MAX_TOKENS = 50_000
// Each spare is a whole checkout with all that its set-up installs.
const MAX_SPARES = 32
// So is the folder of each gate that runs beside another.
const MAX_GATES_AT_ONCE = 32

const word = z.string().min(1)
const gitName = word.regex(/^[^\s-]\S*$/, 'expected a name with no spaces and no leading "-"')
export const flag = z.stringbool({ truthy: ['true', 'yes', 'on'], falsy: ['false', 'no', 'off'] })
export const amount = z
  .string('expected a number')
  .regex(/^\d+(\.\d+)?$/, 'expected a number')
  .transform(Number)
const command = z
  .array(z.string(), 'expected a list of a program and its arguments, such as [npm, test]')
  .refine(([program]) => Boolean(program), 'expected a program to run')
const innerPath = word.refine(
  (value) => !/^([/\\]|[a-z]:)/i.test(value) && !value.split(/[/\\]/).includes('..'),
  'expected a path inside the project',
)

function isSite(written: string): boolean {
  const url = URL.parse(written)
  return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password + url.search + url.hash === ''
}

const worktreeSchema = z.strictObject({
  setup: command.optional(),
  copy: listOf(innerPath).optional(),
  run: command.optional(),
  teardown: command.optional(),
  spare: amount.pipe(z.int('expected a whole number').max(MAX_SPARES, `expected at most ${MAX_SPARES}`)).optional(),
})
const checkSchema = z.strictObject({
  name: word,
  command,
  gate: flag.default(false),
  /** Without it, the check is for every project. */
  projects: listOf(word).optional(),
  timeout_s: amount.pipe(z.number().positive().max(MAX_TIMEOUT_S)).default(600),
})
/** Results are known by project and name. */
const checksSchema = z.array(checkSchema).superRefine((checks, context) => {
  const taken = new Map<string, Set<string> | 'all'>()
  for (const [index, { name, projects }] of checks.entries()) {
    const earlier = taken.get(name)
    if (earlier && (earlier === 'all' || !projects || projects.some((project) => earlier.has(project)))) {
      const message = 'expected a name that no other check of the same project has'
      return context.addIssue({ code: 'custom', path: [index, 'name'], message })
    }
    taken.set(name, projects?.reduce((all, project) => all.add(project), earlier ?? new Set<string>()) ?? 'all')
  }
})
const projectSchema = z.strictObject({
  target: gitName.optional(),
  remote: gitName.optional(),
  pull_requests: flag.optional(),
  forge: forgeKindSchema.optional(),
  forge_url: word
    .refine(isSite, 'expected the address of a site with no password, such as https://github.com')
    .optional(),
  worktree: worktreeSchema.optional(),
})
export const settingsSchema = projectSchema.extend({
  force: z.enum(['agent', 'operator']).default('agent'),
  merge: z.enum(['git', 'structural']).default('git'),
  stop_on: z.enum(['overlap', 'conflict']).default('overlap'),
  quiet_paths: listOf(word).default([]),
  checks: checksSchema.default([]),
  gates_at_once: amount
    .pipe(
      z
        .int('expected a whole number')
        .min(1, 'expected at least 1')
        .max(MAX_GATES_AT_ONCE, `expected at most ${MAX_GATES_AT_ONCE}`),
    )
    .default(1),
  review: z
    .strictObject({
      refs: listOf(gitName).default([]),
      auto: listOf(z.enum(['docs_only', 'whitespace_only', 'comment_only'])).default([]),
      docs: listOf(word).optional(),
      unowned: z.enum(['operator', 'pass']).default('operator'),
    })
    .prefault({}),
  launchers: z.record(word, z.strictObject({ command })).default({}),
  launch: z
    .strictObject({
      allow: listOf(word).default([]),
      toolsets: listOf(toolsetSchema).optional(),
      /** By launcher. */
      args: z.record(word, z.array(z.string(), 'expected a list of arguments, such as [--verbose]')).default({}),
    })
    .prefault({}),
  tasks: z.strictObject({ agents_may_start: amount.pipe(z.int('expected a whole number')).default(0) }).prefault({}),
  budget: z
    .strictObject({
      usd_per_task: amount.optional(),
      usd_per_day: amount.optional(),
      tokens_per_task: amount.optional(),
    })
    .prefault({}),
  notify: z.strictObject({ command: command.optional() }).prefault({}),
  automations: flag.default(false),
  freshness_minutes: amount.default(10),
  knowledge: word.optional(),
  projects: z.record(word, projectSchema).default({}),
})

export type SettingsValues = z.output<typeof settingsSchema>
export type CheckSettings = z.output<typeof checkSchema>

export function parseSettings(bytes: Uint8Array): SettingsValues {
  const { document, values } = read(bytes, MAX_TOKENS)
  const lists: [string[], string[] | undefined][] = [
    [['quiet_paths'], values.quiet_paths],
    [['review', 'refs'], values.review.refs],
    [['review', 'docs'], values.review.docs],
    [['worktree', 'copy'], values.worktree?.copy],
  ]
  for (const [name, { worktree }] of Object.entries(values.projects))
    lists.push([['projects', name, 'worktree', 'copy'], worktree?.copy])
  for (const [location, patterns = []] of lists) {
    if (patterns.length <= MAX_PATTERNS && patterns.every(({ length }) => length <= MAX_PATTERN_LENGTH)) continue
    const problem = `expected at most ${MAX_PATTERNS} patterns, of up to ${MAX_PATTERN_LENGTH} characters each`
    throw document.failure(location, problem)
  }
  const places = [values, ...Object.values(values.projects)]
  if (places.some(({ forge }) => forge) && !places.some(({ remote }) => remote))
    throw document.failure(['forge'], 'expected "remote" to be set too, such as "remote: origin"')
  return values
}

/** A version that was trusted under wider limits must not keep the host from starting. */
export function parseTrustedSettings(bytes: Uint8Array): SettingsValues {
  return read(bytes, Number.MAX_VALUE).values
}

function read(bytes: Uint8Array, maxTokens: number): { document: UserDocument; values: SettingsValues } {
  const document = new UserDocument(SETTINGS_FILE, decodeText(bytes), 'settings_invalid', maxTokens)
  document.refuseRepeatedKeys()
  return { document, values: document.check(settingsSchema, document.content() || {}) }
}

/** `review.refs` holds names of branches, or patterns such as `release/*`. */
export function needsReview({ refs }: SettingsValues['review'], branch: string): boolean {
  const names = refs.map((ref) => ref.replace(/^refs\/heads\//, ''))
  return names.length > 0 && picomatch.isMatch(branch, names, { nonegate: true, dot: true })
}
