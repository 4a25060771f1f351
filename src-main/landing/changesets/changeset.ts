import {
  type ChangesetStatus,
  type ChangesetView,
  changesetViewSchema,
  type Outcome,
  outcomeSchema,
} from '@shared/changesets'
import { groupBy } from '@shared/group-by'
import { type JoinedFile, joinedFileSchema } from '@shared/joins'
import { pullRequestLinkSchema } from '@shared/pull-requests'
import { z } from 'zod'
import { type Change, changeSchema } from '../../base/git/entries'
import type { Base } from '../../coordination/sessions/session'
import { branchOf } from '../../coordination/targets'

const commit = z.string().nullable()
/** The files that were merged by their structure on the way, by their paths in the project. */
const joined = z.array(joinedFileSchema).optional()
const stepSchema = z.object({
  message: z.string(),
  changes: z.array(changeSchema),
  joined,
  /** Further parents of its commit. */
  merges: z.array(z.string()).optional(),
})
export type Step = z.infer<typeof stepSchema>

/** The commits that a part became, and the one they follow. Here `joined` has workspace paths. */
export const landedSchema = z.object({ from: commit, commits: z.array(z.string()), rebased: z.boolean(), joined })
export type Landed = z.infer<typeof landedSchema>

/** A changeset's work in one project. Its paths are the project's own. */
const partSchema = z.object({
  project: z.string(),
  ref: z.string(),
  createRef: z.boolean().optional(),
  /** Nobody asked for the branch to be made: the repository had no commit on any branch. */
  isFirstBranch: z.boolean().optional(),
  /** For a pull request: the real target, while `ref` is the task's branch. */
  into: z.string().optional(),
  /** The branch of the task that this one is stacked on. */
  below: z.string().optional(),
  /** The page that opens that pull request. */
  compare: z.string().optional(),
  base: commit,
  /** Files that were edited from another version than the one in `base`. */
  overrides: z.array(changeSchema),
  /** Each becomes a commit. */
  steps: z.array(stepSchema),
  /** From a worktree: all that differed from `base` there, and its HEAD unless only some paths were taken. */
  taken: z.object({ base: commit, changes: z.array(changeSchema), head: commit.optional() }).optional(),
  /** The same work as commits under `refs/swarmdeck/`, while it has not landed. */
  pin: z.object({ from: commit, to: z.string() }).optional(),
  /** The head that this part conflicted with. */
  conflictAt: commit.optional(),
  landed: landedSchema.optional(),
})
export type Part = Readonly<z.infer<typeof partSchema>>

/** An earlier changeset of the same agent, and its versions of the files that a later changeset goes on from. */
const predecessorSchema = z.object({
  changeset: z.string(),
  /** `synced` is the version as a worktree has held it since a sync brought other people's edits to that file. */
  versions: z.array(z.object({ project: z.string(), change: changeSchema, synced: changeSchema.optional() })),
  /** The workspace paths that both change, where the later one does not go on from the earlier one's edits. */
  begunAnew: z.array(z.string()).optional(),
})
export type Predecessor = z.infer<typeof predecessorSchema>

export const changesetSchema = z.object({
  id: z.string(),
  agent: z.string(),
  /** Missing for what the host lands itself, which no overlap stops. */
  session: z.string().optional(),
  /** Goes up whenever the content changes. */
  revision: z.number(),
  source: z.enum(['arguments', 'checkout', 'worktree']),
  message: z.string(),
  parts: z.array(partSchema),
  /** Workspace paths. */
  files: z.array(z.string()),
  /** The whole files that the agent holds a copy of, by workspace path, and the blob that each is an edit of. */
  sent: z.array(
    changeSchema.extend({
      from: z.string().nullable().optional(),
      /** It was sent as `replace`. */
      isPatched: z.boolean().optional(),
      /** When it was sent, if that was as a resolution. */
      sentAt: z.number().optional(),
    }),
  ),
  /** The files that were taken as edits of an older version than the base has. */
  mergedFromOlder: z.array(z.string()).optional(),
  outcome: outcomeSchema,
  done: z.boolean(),
  forced: changesetViewSchema.shape.forced,
  reviews: changesetViewSchema.shape.reviews,
  firstRound: changesetViewSchema.shape.first_round,
  /** The owners who have been asked to review it. */
  asked: z.object({ revision: z.number(), owners: z.array(z.string()) }).optional(),
  /** For a revert: what it undoes, newest first. */
  reverts: z.object({ changesets: z.array(z.string()), reason: z.string().optional() }).optional(),
  /** The agent's earlier open changesets, which land first if they can. Oldest first. */
  follows: z.array(predecessorSchema).optional(),
  superseded: changesetViewSchema.shape.superseded,
  pullRequest: pullRequestLinkSchema.optional(),
  requestId: z.string().optional(),
  /** Names what the call asked for, its message aside. */
  askedHash: z.string(),
  /** Names the changes that the call resulted in. */
  workHash: z.string(),
  model: z.string().optional(),
  taskKey: z.string().optional(),
  call: z.string().optional(),
  createdAt: z.number(),
  updatedAt: z.number(),
})
/** A record never changes. After an `await` or a write, ask `Changesets` for the present one by its id. */
export type Changeset = Readonly<Omit<z.infer<typeof changesetSchema>, 'parts' | 'outcome'>> & {
  readonly parts: readonly Part[]
  readonly outcome: Readonly<Outcome>
}

/** The statuses of an open changeset. */
export const CAN_STILL_LAND: readonly ChangesetStatus[] = [
  'queued',
  'stopped',
  'waiting',
  'conflict',
  'failed_checks',
  'failed',
]

export function isOpen(changeset: Changeset): boolean {
  return CAN_STILL_LAND.includes(changeset.outcome.status)
}

/** A crash left the changeset on some of its branches. No wait or stop holds up the other parts. */
export function isHalfLanded(changeset: Changeset): boolean {
  return isOpen(changeset) && changeset.parts.some((part) => part.landed)
}

export function partsToLand(changeset: Changeset): Part[] {
  return changeset.parts.filter((part) => !part.landed)
}

/** Names the branch that a part lands on. */
export function laneKey({ project, ref }: { project: string; ref: string }): string {
  return `${ref} ${project}`
}

/** What a row of changes comes to, when later ones replace earlier ones. */
export function netChanges(steps: readonly Pick<Step, 'changes'>[]): Change[] {
  return [...new Map(steps.flatMap((step) => step.changes).map((change) => [change.path, change])).values()]
}

/** The joins of a row of steps, with each file once. Nothing if there are none. */
export function joinedIn(steps: readonly Pick<Step, 'joined'>[]): JoinedFile[] | undefined {
  const files = groupBy(
    steps.flatMap((step) => step.joined ?? []),
    ({ path }) => path,
  )
  return files.size > 0
    ? [...files].map(([path, all]) => ({ path, joins: all.flatMap(({ joins }) => joins) }))
    : undefined
}

/** The branch whose lands the part's session hears of. */
export function targetOf({ ref, into }: Part): string {
  return into ?? ref
}

/** A changeset with another message. The commits that an agent made itself keep their own. */
export function reworded(changeset: Changeset, message: string): Pick<Changeset, 'message' | 'parts'> {
  const reword = (step: Step): Step => (step.message === changeset.message ? { ...step, message } : step)
  return { message, parts: changeset.parts.map((part) => ({ ...part, steps: part.steps.map(reword) })) }
}

export function basesOf({ parts }: Pick<Changeset, 'parts'>): Record<string, Base> {
  return Object.fromEntries(parts.map((part) => [part.project, { ref: targetOf(part), commit: part.base }]))
}

export function changesetView(changeset: Changeset): ChangesetView {
  const { into, compare } = changeset.parts[0] ?? {}
  return {
    changeset: changeset.id,
    ...changeset.outcome,
    landed: changeset.outcome.status === 'landed',
    agent: changeset.agent,
    session: changeset.session,
    message: changeset.message,
    target_ref: branchOf(changeset.parts[0]?.ref ?? ''),
    pull_request_into: into && branchOf(into),
    compare_url: changeset.outcome.status === 'landed' ? compare : undefined,
    pull_request: changeset.pullRequest,
    files_changed: changeset.files,
    merged_from_older: changeset.mergedFromOlder,
    joined: joinedIn(changeset.parts.flatMap((part) => part.landed ?? [])),
    forced: changeset.forced,
    revision: changeset.revision,
    reviews: changeset.reviews,
    first_round: changeset.firstRound,
    reverts: changeset.reverts?.changesets,
    superseded: changeset.superseded,
    call: changeset.call,
    created_at: changeset.createdAt,
    updated_at: changeset.updatedAt,
  }
}
