import { countJsonValues, MESSAGE_LIMITS, STOP_AT_FIRST_PROBLEM } from '@shared/bounded-json'
import { isJsonObject, type JsonObject } from '@shared/calls'
import { codeOf, Failure } from '@shared/failure'
import type { z } from 'zod'
import { inputSchemaOf, type JsonSchema, schemaBelow } from './input-schema'
import type { Tool } from './tool'

// The deepest arguments of any tool nest five levels.
export const MAX_NESTING = 32
const MAX_PROBLEMS = 5
// Larger arguments are checked only as far as their first problem.
const FULLY_CHECKED_VALUES = 1000
const MAX_QUOTED_LENGTH = 120
const LENIENT_HINT =
  'Send the value itself, not a string that holds its JSON. If your client cannot, the operator can add ?lenient=1 ' +
  'to the URL, or --lenient to "swarmdeck mcp".'

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((below) => nestsDeeperThan(below, levels - 1))
}

/** Throws a `Failure` that names the tool, each wrong argument and its value. */
export function parseArguments(tool: Tool, sent: unknown, lenient: boolean): JsonObject {
  if (nestsDeeperThan(sent, MAX_NESTING)) {
    throw new Failure('invalid_arguments', `${tool.name}: the arguments nest deeper than ${MAX_NESTING} levels.`)
  }
  const schema = inputSchemaOf(tool)
  const count = { values: 0 }
  const given = normalize(sent ?? {}, schema, lenient, count)
  if (count.values > MESSAGE_LIMITS.values) {
    throw new Failure('invalid_arguments', `${tool.name}: the arguments hold over ${MESSAGE_LIMITS.values} values.`)
  }
  // Gemini CLI adds this to every call.
  if (isJsonObject(given) && 'wait_for_previous' in given) delete given.wait_for_previous
  const parsed = tool.input.safeParse(given, count.values > FULLY_CHECKED_VALUES ? STOP_AT_FIRST_PROBLEM : undefined)
  if (parsed.success) return parsed.data
  const { issues } = parsed.error
  const problems = issues.slice(0, MAX_PROBLEMS).map((issue) => describe(issue, given, schema))
  const others = issues.length > MAX_PROBLEMS ? ` And ${issues.length - MAX_PROBLEMS} more.` : ''
  const message = `${tool.name}: ${problems.map(({ text }) => text).join(' ')}${others} Nothing was run.`
  throw new Failure('invalid_arguments', message, { hint: problems.find(({ hint }) => hint)?.hint })
}

/**
 * A copy without nulls, and if `lenient` with strings decoded where another type is declared. Decoding makes new
 * values, so it counts them all, and stops once there are too many.
 */
function normalize(
  sent: unknown,
  schema: JsonSchema | undefined,
  lenient: boolean,
  count: { values: number },
): unknown {
  if (++count.values > MESSAGE_LIMITS.values) return undefined
  const value = lenient ? (decoded(sent, schema, count) ?? sent) : sent
  if (Array.isArray(value)) return value.map((item) => normalize(item, schemaBelow(schema, 0), lenient, count))
  if (!isJsonObject(value)) return value
  const given = Object.entries(value).filter(([, below]) => below !== null)
  return Object.fromEntries(
    given.map(([key, below]) => [key, normalize(below, schemaBelow(schema, key), lenient, count)]),
  )
}

/** The value that `sent` spells, if it is a string that is exactly the JSON of the declared type. */
function decoded(sent: unknown, schema: JsonSchema | undefined, count = { values: 0 }): unknown {
  if (typeof sent !== 'string' || !schema || schema.type === 'string' || sent !== sent.trim()) return undefined
  let value: unknown
  let values: number
  try {
    values = countJsonValues(sent, { ...MESSAGE_LIMITS, nesting: MAX_NESTING })
    value = JSON.parse(sent)
  } catch (error) {
    if (codeOf(error) === 'too_large') count.values = Infinity
    return undefined
  }
  const type = Array.isArray(value) ? 'array' : typeof value
  const fits = schema.type === 'integer' ? Number.isInteger(value) : schema.type === type
  if (fits && value !== null) return value
  // The values count all the same, because parsing them took time.
  count.values += values - 1
  return undefined
}

function describe(issue: z.core.$ZodIssue, args: unknown, root: JsonSchema): { text: string; hint?: string } {
  const value = issue.path.reduce(valueBelow, args)
  const schema = issue.path.reduce<JsonSchema | undefined>(schemaBelow, root)
  const name = nameOf(issue.path)
  if (issue.code === 'unrecognized_keys') {
    const unknown = issue.keys
      .slice(0, MAX_PROBLEMS)
      .map((key) => `${nameOf([...issue.path, key])} (given ${quote(valueBelow(value, key))})`)
    const known = Object.keys(schema?.properties ?? {}).join(', ') || 'no arguments'
    const owner = issue.path.length > 0 ? name : 'This tool'
    return { text: `unknown argument ${unknown.join(', ')}.`, hint: `${owner} takes: ${known}.` }
  }
  if (value === undefined && issue.code !== 'custom') return { text: `${name} is required (${wanted(schema)}).` }
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_value') {
    const reason = issue.message.replace(/\.$/, '')
    return { text: issue.path.length > 0 ? `${name} cannot be ${quote(value)}: ${reason}.` : `${reason}.` }
  }
  const text = `${name} must be ${wanted(schema)}, not ${quote(value)}.`
  return { text, hint: decoded(value, schema) === undefined ? undefined : LENIENT_HINT }
}

function valueBelow(value: unknown, key: PropertyKey): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined
}

function nameOf(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return path.length > 0 ? quote(steps.join('').slice(1)) : 'the arguments'
}

function wanted(schema: JsonSchema | undefined): string {
  if (schema?.enum) return `one of ${schema.enum.map(quote).join(', ')}`
  const type = String(schema?.type ?? 'value')
  const item = schemaBelow(schema, 0)?.type
  return `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}${item ? ` of ${String(item)}s` : ''}`
}

function quote(value: unknown): string {
  const json = JSON.stringify(value) ?? 'nothing'
  return json.length > MAX_QUOTED_LENGTH ? `${json.slice(0, MAX_QUOTED_LENGTH)}...` : json
}
