import { z } from 'zod'
import { cleanPath, cleanPathOrRoot } from '../../../base/workspace/clean-path'
import { patchAt, patchPage } from '../../../projects/history/diffs'
import { logPage } from '../../../projects/history/log-page'
import { atRevision } from '../../../projects/history/places'
import { blamePage } from '../../../projects/history/read'
import type { Tool } from '../tool'
import {
  chosenCommit,
  cursor,
  file,
  type HistoryParts,
  lineRange,
  refuseBesideChangeset,
  rev,
  revision,
  scope,
  historyTool,
} from './arguments'

const USUAL_COMMITS = 20
// More than fit one result.
const MAX_COMMITS = 200

/** The tools that say who changed what. */
export function changeTools({ sessions, places, commits, landing }: HistoryParts): Tool[] {
  const log = historyTool(sessions, {
    name: 'log',
    description: 'List commits, newest first, with the agent, model and changeset behind each that was landed.',
    input: z.strictObject({
      path: scope,
      rev,
      agent: z
        .string()
        .max(200)
        .regex(/^[^\0\n]+$/)
        .optional()
        .describe('Only commits that this agent or person wrote.'),
      limit: lineRange.limit.describe(`The most commits to give. Default: ${USUAL_COMMITS}.`),
      cursor,
    }),
    summarize: ({ path, agent }) => [path, agent && `by ${agent}`].filter(Boolean).join(' '),
    async run(args, session) {
      const found = await places.all(cleanPathOrRoot(args.path ?? '.'), chosenCommit(places, session, args.rev))
      const limit = Math.min(args.limit ?? USUAL_COMMITS, MAX_COMMITS)
      const page = await logPage(commits, found, { ...args, limit })
      return { ...found.leftOut(), ...page }
    },
  })

  const diff = historyTool(sessions, {
    name: 'diff',
    description:
      'Show a unified diff of a changeset, or between commits. With "to" alone: what that commit changed. With neither "from" nor "to": ' +
      "what has landed since your session's base, or with no session the target's last commit.",
    expensive: true,
    input: z.strictObject({
      path: scope,
      from: revision.describe('Any git revision: the old side.'),
      to: revision.describe("Any git revision: the new side. Default: the target's head."),
      changeset: z.string().optional().describe("Any agent's changeset, landed or not, in place of revisions."),
      ...lineRange,
    }),
    summarize: ({ path, from, to, changeset }) =>
      [changeset, (from ?? to) && `${from ?? ''}..${to ?? ''}`, path].filter(Boolean).join(' '),
    async run(args, session) {
      const path = cleanPathOrRoot(args.path ?? '.')
      if (args.changeset !== undefined) {
        refuseBesideChangeset({ from: args.from, to: args.to })
        const patch = await landing.inspection.diff(landing.changesets.get(args.changeset), path)
        return patchPage(patch, args)
      }
      const to = await places.all(path, args.to === undefined ? places.atHead(session) : atRevision(args.to))
      const base = session && args.to === undefined ? places.atBase(session) : undefined
      const patch = await patchAt(to, args.from === undefined ? base : atRevision(args.from))
      return { ...to.leftOut(), ...patchPage(patch, args) }
    },
  })

  const blame = historyTool(sessions, {
    name: 'blame',
    description: 'Say which commit, agent and model last changed each line of a file.',
    expensive: true,
    input: z.strictObject({ path: file, rev, ...lineRange }),
    summarize: ({ path }) => path,
    async run(args, session, _, { signal }) {
      const place = await places.one(cleanPath(args.path), chosenCommit(places, session, args.rev))
      return blamePage(place, args, signal)
    },
  })

  return [log, diff, blame]
}
