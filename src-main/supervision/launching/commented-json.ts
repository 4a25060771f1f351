import stripComments from 'strip-json-comments'
import { type JsonLimits, parseBoundedJson } from '@shared/bounded-json'

const LIMITS: JsonLimits = { values: 50_000, nesting: 32 }

/** JSON as editors let people write it, with comments and trailing commas. */
export function parseCommentedJson(text: string): unknown {
  return parseBoundedJson(stripComments(text, { trailingCommas: true }), LIMITS)
}
