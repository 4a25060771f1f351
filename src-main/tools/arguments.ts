import type { z } from 'zod'
import { isJsonObject, type JsonObject } from '@shared/calls'
import { Failure } from '@shared/failure'
import { inputSchemaOf, type JsonSchema, schemaBelow } from './input-schema'
import type { Tool } from './tool'

// The deepest arguments of any tool nest five levels.
export const MAX_NESTING = 32
const MAX_PROBLEMS = 5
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
  const given = normalize(sent ?? {}, schema, lenient)
  // Gemini CLI adds this to every call.
  if (isJsonObject(given) && 'wait_for_previous' in given) delete given.wait_for_previous
  const parsed = tool.input.safeParse(given)
  if (parsed.success) return parsed.data
  const { issues } = parsed.error
  const problems = issues.slice(0, MAX_PROBLEMS).map((issue) => describe(issue, given, schema))
  const others = issues.length > MAX_PROBLEMS ? ` And ${issues.length - MAX_PROBLEMS} more.` : ''
  const message = `${tool.name}: ${problems.map(({ text }) => text).join(' ')}${others} Nothing was run.`
  throw new Failure('invalid_arguments', message, { hint: problems.find(({ hint }) => hint)?.hint })
}

/** A copy without nulls, and if `lenient` with strings decoded where another type is declared. */
function normalize(sent: unknown, schema: JsonSchema | undefined, lenient: boolean): unknown {
  const value = lenient ? (decoded(sent, schema) ?? sent) : sent
  if (Array.isArray(value)) return value.map((item) => normalize(item, schemaBelow(schema, 0), lenient))
  if (!isJsonObject(value)) return value
  const given = Object.entries(value).filter(([, below]) => below !== null)
  return Object.fromEntries(given.map(([key, below]) => [key, normalize(below, schemaBelow(schema, key), lenient)]))
}

/** The value that `sent` spells, if it is a string that is exactly the JSON of the declared type. */
function decoded(sent: unknown, schema: JsonSchema | undefined): unknown {
  if (typeof sent !== 'string' || !schema || schema.type === 'string' || sent !== sent.trim()) return undefined
  let value: unknown
  try {
    value = JSON.parse(sent)
  } catch {
    return undefined
  }
  const type = Array.isArray(value) ? 'array' : typeof value
  const fits = schema.type === 'integer' ? Number.isInteger(value) : schema.type === type
  return fits && value !== null && !nestsDeeperThan(value, MAX_NESTING) ? value : undefined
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
