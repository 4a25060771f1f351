import picomatch from 'picomatch'
import { z } from 'zod'
import { decodeText } from './text'
import { listOf, UserDocument } from './user-document'

export const SETTINGS_FILE = 'swarmdeck.yaml'
// A timer cannot be set much further ahead than this.
const MAX_TIMEOUT_S = 2_000_000

const word = z.string().min(1)
const gitName = word.regex(/^[^\s-]\S*$/, 'expected a name with no spaces and no leading "-"')
const flag = z.stringbool({ truthy: ['true', 'yes', 'on'], falsy: ['false', 'no', 'off'] })
const amount = z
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

const worktreeSchema = z.strictObject({ setup: command.optional(), copy: listOf(innerPath).optional() })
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
  for (const [index, { name, projects }] of checks.entries()) {
    const meets = (other: CheckSettings): boolean =>
      other.name === name && (!projects || !other.projects || other.projects.some((one) => projects.includes(one)))
    const message = 'expected a name that no other check of the same project has'
    if (checks.slice(0, index).some(meets)) context.addIssue({ code: 'custom', path: [index, 'name'], message })
  }
})
const projectSchema = z.strictObject({
  target: gitName.optional(),
  remote: gitName.optional(),
  pull_requests: flag.optional(),
  worktree: worktreeSchema.optional(),
})
const settingsSchema = projectSchema.extend({
  force: z.enum(['agent', 'operator']).default('agent'),
  quiet_paths: listOf(word).default([]),
  checks: checksSchema.default([]),
  review: z
    .strictObject({
      refs: listOf(gitName).default([]),
      auto: listOf(z.enum(['docs_only', 'whitespace_only', 'comment_only'])).default([]),
      docs: listOf(word).optional(),
    })
    .prefault({}),
  launchers: z.record(word, z.strictObject({ command })).default({}),
  automations: flag.default(false),
  freshness_minutes: amount.default(10),
  knowledge: word.optional(),
  projects: z.record(word, projectSchema).default({}),
})

export type SettingsValues = z.output<typeof settingsSchema>
export type CheckSettings = z.output<typeof checkSchema>

export function parseSettings(bytes: Uint8Array): SettingsValues {
  const document = new UserDocument(SETTINGS_FILE, decodeText(bytes), 'settings_invalid')
  document.refuseRepeatedKeys()
  return document.check(settingsSchema, document.content() || {})
}

/** `review.refs` holds names of branches, or patterns such as `release/*`. */
export function needsReview({ refs }: SettingsValues['review'], branch: string): boolean {
  const names = refs.map((ref) => ref.replace(/^refs\/heads\//, ''))
  return names.length > 0 && picomatch.isMatch(branch, names, { nonegate: true, dot: true })
}
