import { z } from 'zod'
import { Failure } from '../failure'
import { withoutTokens } from '../token-shape'
import { type Run, runSchema } from './run'

// A run's file is JSON inside gzip, whose checksum shows any damage.
const FORMAT = 'swarmdeck-run'
const VERSION = 1
const MAX_MIB = 256
const GZIP_MAGIC = [0x1f, 0x8b]
// The latest time that a Date can hold. Every time in the API is called `at` or `*_at`.
const MAX_TIME = 8.64e15

export const RUN_EXTENSION = '.swarmdeck-run'

const headSchema = z.object({ format: z.literal(FORMAT), version: z.number().int().positive() })

export function runFileName({ workspace, exported_at }: Run): string {
  return `${workspace}-${new Date(exported_at).toISOString().slice(0, 19).replaceAll(':', '')}${RUN_EXTENSION}`
}

function tooLarge(): Failure {
  return new Failure('run_too_large', `This run holds more than ${MAX_MIB} MiB, which is the limit.`)
}

function notARun(): Failure {
  return new Failure('not_a_run', 'This file is not an exported run.', {
    hint: `A run's name ends in ${RUN_EXTENSION}.`,
  })
}

function damaged(how: string, cause?: unknown): Failure {
  return new Failure('run_damaged', `This run is damaged: ${how}.`, { hint: 'Copy or export it again.', cause })
}

export async function encodeRun(run: Run): Promise<Blob> {
  const json = new Blob([withoutTokens(JSON.stringify({ format: FORMAT, version: VERSION, ...run }))])
  if (json.size > MAX_MIB * 2 ** 20) throw tooLarge()
  return new Response(json.stream().pipeThrough(new CompressionStream('gzip'))).blob()
}

async function unzip(file: Blob): Promise<string> {
  const reader = file.stream().pipeThrough(new DecompressionStream('gzip')).getReader()
  const decoder = new TextDecoder()
  let [text, bytes] = ['', 0]
  for (;;) {
    const chunk = await reader.read().catch((error: unknown) => {
      throw damaged('it was cut short, or some of its bytes have changed', error)
    })
    if (chunk.done) return text + decoder.decode()
    bytes += chunk.value.length
    if (bytes > MAX_MIB * 2 ** 20) {
      await reader.cancel()
      throw tooLarge()
    }
    text += decoder.decode(chunk.value, { stream: true })
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw text.slice(0, 100).includes(FORMAT) ? damaged('its JSON cannot be read', error) : notARun()
  }
}

function checkTimes(run: Run): void {
  const told = Object.values(run.told).flat()
  const details = Object.values(run.call_details)
  const sides = run.overlaps.flatMap((pair) => pair.sides.map((side) => side.told ?? {}))
  const inCalls = details.flatMap(({ lines, frames }) => [...lines, ...frames])
  const stories = Object.values(run.task_stories ?? {})
  const inStories = stories.flatMap((story) => [
    ...story.history,
    ...story.sessions,
    ...story.launches,
    ...story.changesets,
  ])
  const lists = [run.events, run.agents, run.sessions, run.changesets, run.calls, run.tasks ?? [], run.needs_you ?? []]
  for (const item of [run, ...lists, told, details, sides, inCalls, stories, inStories].flat()) {
    for (const [key, value] of Object.entries(item)) {
      if (/(^|_)at$/.test(key) && typeof value === 'number' && (value < 0 || value > MAX_TIME))
        throw damaged(`${value} is not a time`)
    }
  }
}

/** Rejects with a `Failure` that says what is wrong with the file. */
export async function decodeRun(file: Blob): Promise<Run> {
  const start = new Uint8Array(await file.slice(0, GZIP_MAGIC.length).arrayBuffer())
  if (GZIP_MAGIC.some((byte, index) => start[index] !== byte)) throw notARun()
  const json = parseJson(await unzip(file))
  const version = headSchema.safeParse(json).data?.version
  if (version === undefined) throw notARun()
  if (version > VERSION) {
    const message = `This run has format ${version}, and this Swarmdeck reads up to ${VERSION}.`
    throw new Failure('run_too_new', message, { hint: 'Upgrade Swarmdeck to open it.' })
  }
  const { data: run, error } = runSchema.safeParse(json)
  if (!run) throw damaged(`${z.core.toDotPath(error.issues[0]?.path ?? []).slice(0, 200)} is missing or wrong`, error)
  if (run.events.some(({ seq }, index) => seq <= (run.events[index - 1]?.seq ?? 0)))
    throw damaged('its events are out of order')
  checkTimes(run)
  return run
}
