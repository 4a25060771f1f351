import { isJsonObject, type JsonObject } from '@shared/calls'
import type { Notice } from '@shared/notices'
import { cutFields, headAndTail, type Limits, widestLimits } from './cut'
import { resultText } from './result-text'
import type { Answer } from './tool'

// Below what the common clients keep of a result.
const MAX_RESULT_BYTES = 32 << 10
// JSON spends two bytes on a line end or a quote, so it may be this much longer before it alone causes a cut.
const MAX_JSON_LENGTH = 2 * MAX_RESULT_BYTES
const MAX_NOTICES_BYTES = MAX_RESULT_BYTES / 2
// What to do next is kept whole up to this length, however much else is cut.
const MAX_ADVICE_LENGTH = 1000

/** An answer in the two forms that clients show. Each is complete by itself. */
export interface Result {
  structuredContent: JsonObject
  text: string
  isError: boolean
  /** The whole `structuredContent` as JSON, before any cut. */
  wholeJson: string
  cut: boolean
  /** False when there were more notices than fit. */
  hasAllNotices: boolean
}

export function resultOf(answer: Answer, notices: readonly Notice[], call: string): Result {
  const structuredContent = structured(answer, notices)
  const wholeJson = JSON.stringify(structuredContent)
  const isError = answer.isError === true
  const text = wholeJson.length <= MAX_JSON_LENGTH ? resultText(answer, notices) : undefined
  if (text !== undefined && Buffer.byteLength(text) <= MAX_RESULT_BYTES) {
    return { structuredContent, text, isError, wholeJson, cut: false, hasAllNotices: true }
  }
  const kept = fittedNotices(notices)
  const shorten = (limits: Limits): Answer => cutAnswer(answer, limits, answer.resultOf ?? call)
  const widest = shorten(widestLimits((limits) => fits(shorten(limits), kept, MAX_RESULT_BYTES)))
  // Only an object with thousands of keys is still too long.
  const cut = fits(widest, kept, MAX_RESULT_BYTES) ? widest : outline(widest)
  const hasAllNotices = kept.length === notices.length
  return {
    structuredContent: structured(cut, kept),
    text: resultText(cut, kept),
    isError,
    wholeJson,
    cut: true,
    hasAllNotices,
  }
}

/** Some clients show a model nothing else, so the headline is here too, unless it is the error's message. */
function structured({ data, headline }: Answer, notices: readonly Notice[]): JsonObject {
  const { error } = data
  const isNew = headline !== undefined && !(isJsonObject(error) && error.message === headline)
  return { notices, ...(isNew && { headline }), ...(error !== undefined && { error }), ...data }
}

function fits(answer: Answer, notices: readonly Notice[], bytes: number): boolean {
  return (
    Buffer.byteLength(JSON.stringify(structured(answer, notices))) <= bytes &&
    Buffer.byteLength(resultText(answer, notices)) <= bytes
  )
}

function cutAnswer(answer: Answer, limits: Limits, call: string): Answer {
  const { guidance, next } = answer.data
  const headline = answer.headline && headAndTail(answer.headline, MAX_ADVICE_LENGTH)
  const advice = {
    ...(typeof guidance === 'string' && { guidance: headAndTail(guidance, MAX_ADVICE_LENGTH) }),
    ...(isJsonObject(next) && { next }),
  }
  return { ...answer, headline, data: { ...cutFields(answer.data, limits), ...advice, ...wayToTheRest(call) } }
}

/** Only the plain fields, such as `status`, the error and the next call. */
function outline(answer: Answer): Answer {
  const plain = Object.entries(answer.data).filter(
    ([key, value]) => ['error', 'next'].includes(key) || typeof value !== 'object',
  )
  return { ...answer, data: Object.fromEntries(plain) }
}

function wayToTheRest(call: string): JsonObject {
  const hint =
    `This result was cut. To page through all of it, use call_result with {"call":"${call}","offset":0}. ` +
    `Add "project" for the output of one project.`
  return { truncated: true, call, hint }
}

function fittedNotices(notices: readonly Notice[]): Notice[] {
  const shorten = ({ text, items }: Limits): Notice[] =>
    notices.slice(0, items).map((notice) => {
      const words = Object.entries(notice.untrusted).map(
        ([key, value]) => [key, typeof value === 'string' ? headAndTail(value, text) : value] as const,
      )
      return { ...notice, untrusted: Object.fromEntries(words) }
    })
  return shorten(widestLimits((limits) => fits({ data: {} }, shorten(limits), MAX_NOTICES_BYTES)))
}
