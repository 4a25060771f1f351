import { groupBy } from '@shared/group-by'
import { joinPath } from '@shared/paths'
import type { OpenProject } from '../../coordination/targets'
import { titleOf } from '../../coordination/sessions/session'
import type { BranchCommit } from '../../base/git/log'
import { type Blobs, type NewCommit, writeCommits } from '../../base/git/fast-import'
import { signCommits } from '../../base/git/sign'
import { type Changeset, joinedIn, type Landed, type Part, type Step } from '../changesets/changeset'
import { authorOf, commitMessage, committerOf, mergeTrailer } from './commit-text'

/** One branch of one project, as a batch found it. */
export interface Lane {
  project: OpenProject
  ref: string
  /** The branch is this remote's, and the local one only follows it. */
  remote?: string
  head: string | null
  /** What new commits follow: the head, or for a branch that is still to be made, where it starts. */
  tip: string | null
}

/** A part with the commits that it becomes on its lane's tip. */
export interface PlannedPart {
  changeset: Changeset
  part: Part
  lane: Lane
  steps: Step[]
  blobs: Blobs
}

/** What a branch would become. Its commits are written, and no branch has moved. */
export interface Move {
  lane: Lane
  to: string
  members: (PlannedPart & { landed: Landed })[]
  commits: BranchCommit[]
}

/** Writes the commits of any set of planned parts, in their order, with one git process for each branch. */
export function writeCandidate(planned: readonly PlannedPart[]): Promise<Move[]> {
  return Promise.all([...groupBy(planned, ({ lane }) => lane)].map(([lane, members]) => writeMove(lane, members)))
}

async function writeMove(lane: Lane, members: readonly PlannedPart[]): Promise<Move> {
  const { repository } = lane.project
  const committer = await committerOf(repository)
  const steps = members.flatMap(({ changeset, steps: own }) => own.map((step) => ({ changeset, ...step })))
  const newCommits = steps.map(({ changeset, message, changes, joined, merges }, index): NewCommit => ({
    parent: index === 0 ? lane.tip : index - 1,
    merges,
    changes,
    message: commitMessage(message, { Changeset: changeset.id, Model: changeset.model, Merge: mergeTrailer(joined) }),
    author: authorOf(changeset),
    committer,
  }))
  const blobs = new Map(members.flatMap((member) => [...member.blobs]))
  const written = steps.length > 0 ? await writeCommits(repository, newCommits, blobs) : []
  const isSigning = (await repository.config()).isOn('commit.gpgsign')
  const ids = isSigning ? await signCommits(repository, written, committer) : written

  const parentOf = (index: number): string | null => ids[index - 1] ?? lane.tip
  let next = 0
  return {
    lane,
    to: ids.at(-1) ?? lane.tip ?? '',
    members: members.map((member) => {
      const from = parentOf(next)
      const commits = ids.slice(next, (next += member.steps.length))
      const joined = joinedIn(member.steps)?.map((file) => ({ ...file, path: joinPath(lane.project.path, file.path) }))
      return { landed: { from, commits, rebased: from !== member.part.base, joined }, ...member }
    }),
    commits: steps.map(({ changeset, message, changes }, index) => ({
      commit: ids[index] ?? '',
      parent: parentOf(index),
      author: changeset.agent,
      subject: titleOf(message),
      paths: changes.map((change) => change.path),
    })),
  }
}
