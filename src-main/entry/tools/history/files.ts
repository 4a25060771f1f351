import { codeOf, Failure } from '@shared/failure'
import { z } from 'zod'
import type { Caller } from '../../../base/calls/call'
import { type Entry, MODE } from '../../../base/git/entries'
import { cleanPath, cleanPathOrRoot } from '../../../base/workspace/clean-path'
import { markedContent } from '../../../landing/build/conflicts'
import { fileAt, MAX_READ_BYTES, readBlob } from '../../../projects/history/files'
import { listFiles } from '../../../projects/history/listing'
import type { LineRange } from '../../../projects/history/page'
import { filePage } from '../../../projects/history/read'
import { searchPage } from '../../../projects/history/search'
import type { Tool } from '../tool'
import {
  chosenCommit,
  cursor,
  file,
  type HistoryParts,
  lineRange,
  refuseBesideChangeset,
  rev,
  scope,
  historyTool,
} from './arguments'

const USUAL_MATCHES = 100
// A page holds one line however long it is, and a result is cut at 32 KiB.
const MAX_UNCUT_PAGE_BYTES = 30 << 10

/** The tools that read the files of one commit. */
export function fileTools({ sessions, readVersions, places, landing }: HistoryParts): Tool[] {
  /** Notes the lines of a version that a page showed to its agent. A replay's page goes to the operator. */
  const noteRead = async (
    caller: Caller,
    path: string,
    entry: Entry,
    range: LineRange,
    page: Record<string, unknown>,
  ): Promise<void> => {
    if (caller.replay || typeof page.content !== 'string') return
    const from = range.offset ?? 0
    const isCut = Buffer.byteLength(JSON.stringify(page.content)) > MAX_UNCUT_PAGE_BYTES
    const next = typeof page.next_offset === 'number' ? page.next_offset : undefined
    await readVersions.noteRead(caller.agent, path, entry.oid, { from, to: isCut ? from : next })
  }

  const readInChangeset = async (
    caller: Caller,
    id: string,
    path: string,
    range: LineRange,
  ): Promise<Record<string, unknown>> => {
    const changeset = landing.changesets.get(id)
    const merged = await landing.inspection.merged(changeset, path)
    if (merged) {
      const page = filePage(markedContent(merged), range)
      // The merged file shows all of the target's version.
      if (merged.sides.ours && changeset.agent === caller.agent)
        await noteRead(caller, path, merged.sides.ours, range, page)
      return { rev: null, changeset: id, merged: true, ...page }
    }
    const spans = await landing.inspection.spans(changeset)
    const place = await places.one(path, async ({ name }) => {
      const span = spans.find(({ project }) => project.name === name)
      if (span) return span.to
      throw new Failure('not_found', `The changeset ${id} holds no files of the project "${name}".`)
    })
    const content = await readBlob(place.repository, (await fileAt(place)).oid, MAX_READ_BYTES)
    return { rev: place.commit, changeset: id, ...filePage(content, range) }
  }

  const read = historyTool(sessions, {
    name: 'read_file',
    description:
      'Read a file as a commit has it, not as it is on disk. If you later send the whole file, it is taken as an edit ' +
      'of the version that you read, so it undoes no change that landed in between. A long file comes in pages: ' +
      'pass "next_offset" as "offset" for the rest.',
    input: z.strictObject({
      path: file,
      rev,
      changeset: z
        .string()
        .optional()
        .describe('Read the file as this changeset has it: after a conflict, merged, with markers.'),
      ...lineRange,
    }),
    summarize: ({ path }) => path,
    async run(args, session, caller) {
      const path = cleanPath(args.path)
      if (args.changeset !== undefined) {
        refuseBesideChangeset({ rev: args.rev })
        return readInChangeset(caller, args.changeset, path, args)
      }
      const place = await places.one(path, chosenCommit(places, session, args.rev))
      const isHeld = args.rev === undefined
      const entry = await fileAt(place).catch(async (error) => {
        if (isHeld && !caller.replay && codeOf(error) === 'not_found')
          await readVersions.noteRead(caller.agent, path, null, { from: 0 })
        throw error
      })
      const page = filePage(await readBlob(place.repository, entry.oid, MAX_READ_BYTES), args)
      if (isHeld) await noteRead(caller, path, entry, args, page)
      const kind = {
        ...(entry.mode === MODE.link && { link: true }),
        ...(entry.mode === MODE.executable && { executable: true }),
      }
      return { rev: place.commit, ...kind, ...page }
    },
  })

  const list = historyTool(sessions, {
    name: 'list_files',
    description: 'List the files that a commit has below a folder, at any depth.',
    input: z.strictObject({ path: scope, rev, cursor }),
    summarize: ({ path = '' }) => path,
    async run(args, session) {
      const found = await places.all(cleanPathOrRoot(args.path ?? '.'), chosenCommit(places, session, args.rev))
      const page = await listFiles(found, args.cursor)
      return { ...found.leftOut(), ...page }
    },
  })

  const search = historyTool(sessions, {
    name: 'search',
    description: "Find the lines that match a pattern in a commit's text files.",
    expensive: true,
    input: z.strictObject({
      pattern: z
        .string()
        .min(1)
        .max(2000)
        .regex(/^[^\0\n]*$/, 'A pattern is one line.')
        .describe('A Perl-style regular expression, matched against each line.'),
      literal: z.boolean().optional().describe('Take the pattern as plain text.'),
      ignore_case: z.boolean().optional().describe('Match upper and lower case alike.'),
      path: scope,
      rev,
      offset: lineRange.offset.describe('How many matches to skip, such as the last "next_offset".'),
      limit: lineRange.limit.describe(`The most matches to give. Default: ${USUAL_MATCHES}.`),
    }),
    summarize: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
    async run(args, session, _, { signal }) {
      const { literal = false, ignore_case: ignoreCase = false, offset = 0, limit = USUAL_MATCHES } = args
      const found = await places.all(cleanPathOrRoot(args.path ?? '.'), chosenCommit(places, session, args.rev))
      const pattern = { text: args.pattern, literal, ignoreCase }
      const page = await searchPage(found, pattern, { offset, limit }, signal)
      return { ...found.leftOut(), ...page }
    },
  })

  return [read, list, search]
}
