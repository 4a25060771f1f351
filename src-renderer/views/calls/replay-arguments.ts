import { isJsonObject, type JsonObject } from '@shared/calls'
import { messageOf } from '@shared/failure'
import { z } from 'zod'

const MOST_PROBLEMS = 4

/** Reads edited arguments as the host will: `null` means not given, and all else must fit the tool's schema. */
export function readArguments(text: string, schema: z.ZodType): { value: JsonObject } | { problem: string } {
  let value: unknown
  try {
    value = JSON.parse(text, (_, part: unknown) => part ?? undefined)
  } catch (error) {
    return { problem: `This is not JSON: ${messageOf(error)}` }
  }
  if (!isJsonObject(value)) return { problem: 'The arguments must be a JSON object.' }
  const problems = (schema.safeParse(value).error?.issues ?? [])
    .slice(0, MOST_PROBLEMS)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
  return problems.length > 0 ? { problem: problems.join('\n') } : { value }
}
