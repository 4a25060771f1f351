import type { z } from 'zod'
import { Failure } from './failure'

export interface JsonLimits {
  values: number
  nesting: number
}

/** For whatever a client sends. A land of 10,000 files with five replacements each has 180,000 values. */
export const MESSAGE_LIMITS: JsonLimits = { values: 250_000, nesting: 1000 }

/** A parsed value takes many times the memory of its text, so the text is measured before it is parsed. */
export function countJsonValues(text: string, limits: JsonLimits): number {
  let values = 1
  let depth = 0
  let inString = false
  let justOpened = false
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at)
    if (inString) {
      if (character === '\\') at++
      else if (character === '"') inString = false
      continue
    }
    if (character <= ' ') continue
    const closes = character === ']' || character === '}'
    if (character === ',' || (justOpened && !closes)) values++
    justOpened = character === '[' || character === '{'
    inString = character === '"'
    depth += Number(justOpened) - Number(closes)
    if (values > limits.values) throw new Failure('too_large', `It holds more than ${limits.values} values.`)
    if (depth > limits.nesting) throw new Failure('too_deep', `It nests deeper than ${limits.nesting} levels.`)
  }
  return values
}

/** Throws a `Failure` for text that is past the limits, and a `SyntaxError` for text that is not JSON. */
export function parseBoundedJson(text: string, limits = MESSAGE_LIMITS): unknown {
  countJsonValues(text, limits)
  return JSON.parse(text)
}

/** For `safeParse` of a large value, where a report for each wrong item could fill the memory. */
export const STOP_AT_FIRST_PROBLEM: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true }
