import stripComments from 'strip-json-comments'

/** JSON as editors let people write it, with comments and trailing commas. */
export function parseCommentedJson(text: string): unknown {
  return JSON.parse(stripComments(text, { trailingCommas: true }))
}
