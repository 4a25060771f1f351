import path from 'node:path'
import { Failure } from '@shared/failure'
import { statIfPresent } from '../../../base/git/files'
import { commitAt, type Position } from '../../../base/git/reset'
import { gitFields, gitText } from '../../../base/git/run'
import { markedFiles } from '../../../base/git/index-marks'
import { readStatus } from '../../../base/git/status'
import type { Left, Reached } from './records'
import { requireRepositoryAt } from '../visit'

// Files past this count as later work, which refuses the rollback and so loses nothing.
const MAX_NOTED_FILES = 10_000
const MAX_NAMED = 3
const FORCE_HINT = '"swarmdeck batch rollback CALL --force" takes that away too, and keeps a copy.'

export function someOf(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : ''
  return names.slice(0, MAX_NAMED).join(', ') + more
}

/** Zero for a file that was deleted. */
function changedAt(dir: string, file: string): number {
  return statIfPresent(path.join(dir, file))?.ctimeMs ?? 0
}

/** A mark would hide a change from the rollback. */
export async function newlyMarked({ dir, marked }: Reached): Promise<string[]> {
  const before = new Set(marked)
  return marked ? (await markedFiles(dir)).map(({ file }) => file).filter((file) => !before.has(file)) : []
}

async function stateOf(reached: Reached): Promise<Left> {
  const { dir, branch: before } = reached
  requireRepositoryAt(dir)
  const { branch, commit, files: changed } = await readStatus(dir)
  const tip = before === null ? null : before === branch ? commit : await commitAt(dir, `refs/heads/${before}`)
  const files = [...changed.map((file) => file.path), ...(await newlyMarked(reached))]
  const newest = files.reduce((time, file) => Math.max(time, changedAt(dir, file)), 0)
  return { branch, commit, tip, files, changed_at: newest }
}

/** Takes the project as it is now for the batch's work. Null if it cannot be read, or has changed after `until`. */
export async function leftIn(reached: Reached, until?: number): Promise<Left | null> {
  try {
    const state = await stateOf(reached)
    if (until !== undefined && Math.max(state.changed_at, await committedAt(reached, state)) > until) return null
    return { ...state, files: state.files.slice(0, MAX_NOTED_FILES) }
  } catch {
    // The rollback meets the same fault, and reports it.
    return null
  }
}

/** The commits that putting the project back at `goal` would take off its branch, or off a detached HEAD. */
function rangeTo(goal: Position, now: Left): string[] | undefined {
  const tips = [now.tip, now.branch === null ? now.commit : null].filter((tip) => tip !== null)
  if (tips.every((tip) => tip === goal.commit)) return undefined
  return [...tips, ...(goal.commit ? [`^${goal.commit}`] : []), '--']
}

async function committedAt(reached: Reached, now: Left): Promise<number> {
  const range = rangeTo(reached, now)
  return range ? 1000 * Number(await gitText(reached.dir, ['log', '-1', '--format=%ct', ...range])) : 0
}

/**
 * Where a rollback that comes late, after a crash or a failed try, may put a project. Others have had the project in
 * between, so it throws rather than undo their work. `force` lets it take away anything but a land.
 */
export async function goalOfLateRollback(reached: Reached, force: boolean): Promise<Position> {
  const now = await stateOf(reached)
  const goal = await goalThatKeepsLaterWork(reached, now)
  await refuseLands(reached.dir, rangeTo(typeof goal === 'string' ? reached : goal, now))
  if (typeof goal !== 'string') return goal
  if (force) return reached
  throw new Failure('later_work', goal, { hint: FORCE_HINT })
}

/** A position, or why there is none. */
async function goalThatKeepsLaterWork(reached: Reached, now: Left): Promise<Position | string> {
  const { left, dir } = reached
  const isAtStart = ({ branch, commit }: Position): boolean => branch === reached.branch && commit === reached.commit
  if (!left) {
    if (isAtStart(now) && now.files.length === 0) return reached
    return "The batch's changes cannot be told from those made here afterwards."
  }
  const ofBatch = new Set(left.files)
  const edited = now.files.filter((file) => !ofBatch.has(file) || changedAt(dir, file) > left.changed_at)
  if (edited.length > 0) return `These files were changed after the batch: ${someOf(edited)}.`
  if (isAtStart(now) || (now.branch === left.branch && now.commit === left.commit && now.tip === left.tip))
    return reached
  if (!isAtStart(left)) return "It has moved on from the batch's commits, by a later commit or a change of branch."
  // The atomic batch changed only files, so the later commits can stay.
  const committed = (await filesChanged(dir, left.commit, now.commit)).filter((file) => ofBatch.has(file))
  if (committed.length > 0) return `Later commits change files that the batch changed: ${someOf(committed)}.`
  return now
}

function filesChanged(dir: string, from: string | null, to: string | null): Promise<string[]> {
  if (from && to) return gitFields(dir, ['diff-tree', '-r', '-z', '--name-only', from, to])
  return to ? gitFields(dir, ['ls-tree', '-r', '-z', '--name-only', to]) : Promise.resolve([])
}

async function refuseLands(dir: string, range: string[] | undefined): Promise<void> {
  const land = range && (await gitText(dir, ['rev-list', '-1', '--grep=^Swarmdeck-Changeset: ', ...range]))
  if (!land) return
  throw new Failure('later_work', `The commit ${land} has landed since, and a rollback would take it off the branch.`, {
    hint: 'Undo the batch here by hand, then run "swarmdeck batch keep CALL".',
  })
}
