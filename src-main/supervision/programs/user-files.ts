import stripComments from 'strip-json-comments'
import { type JsonLimits, parseBoundedJson } from '@shared/bounded-json'
import { Failure, messageOf } from '@shared/failure'
import { decodeText, readUserFile } from '../../base/workspace/text'

const LIMITS: JsonLimits = { values: 50_000, nesting: 32 }

/** JSON as editors let people write it, with comments and trailing commas. */
export function parseCommentedJson(text: string): unknown {
  return parseBoundedJson(stripComments(text, { trailingCommas: true }), LIMITS)
}

/** The user's own settings of a client, which a launch builds on and never changes. */
export function readOwnSettings<T>(file: string, parse: (text: string) => T): T | undefined {
  const bytes = readUserFile(file)
  const text = bytes && decodeText(bytes)
  try {
    return text?.trim() ? parse(text) : undefined
  } catch (error) {
    throw new Failure('client_settings_invalid', `${file} cannot be read: ${messageOf(error)}`, { cause: error })
  }
}
