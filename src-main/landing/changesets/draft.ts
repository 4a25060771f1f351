import { hash } from 'node:crypto'
import type { z } from 'zod'
import { Failure } from '@shared/failure'
import { groupBy } from '@shared/group-by'
import { baseIn, type Session } from '../../coordination/sessions/session'
import { branchOf, type OpenProject, type Targets } from '../../coordination/targets'
import { hasAnyBranch, readRef, resolveCommit } from '../../base/git/refs'
import type { Blobs } from '../../base/git/fast-import'
import type { Changeset, changesetSchema, Part } from './changeset'

export const NOTHING_TO_LAND = 'nothing_to_land'
// Every file is held in memory and judged. More usually means a folder of dependencies that is not ignored.
const MAX_FILES = 50_000

/** A changeset's content, checked and ready to be stored. */
export interface Draft extends Pick<
  z.infer<typeof changesetSchema>,
  'source' | 'message' | 'parts' | 'files' | 'sent' | 'mergedFromOlder' | 'reverts'
> {
  blobs: Blobs
  /** By workspace path, where it is certain: the open changeset that a change goes on from, or null for none. */
  goesOnFrom?: Map<string, string | null>
}

/** Where an agent asks its work to go. */
export interface Aim {
  session?: Session
  base?: string
  targetRef?: string
  createRef?: boolean
}

export type Footing = Pick<Part, 'project' | 'ref' | 'createRef' | 'isFirstBranch' | 'base'>

export function hashOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'base64url')
}

export function workHashOf({ parts }: Pick<Changeset, 'parts'>): string {
  return hashOf(parts.map(({ project, ref, steps }) => [project, ref, steps.map((step) => step.changes)]))
}

/** The branch that work in one project lands on, and the commit that it was made against. */
export async function footingIn(targets: Targets, project: OpenProject, aim: Aim): Promise<Footing> {
  const own = aim.session && baseIn(aim.session, project.name)
  const ref = await targets.refOf(project, aim.targetRef ?? own?.ref ?? aim.session?.targetRef)
  if (!ref) {
    const hint = 'Name the branch with "target_ref", or have the operator set "target" in swarmdeck.yaml.'
    throw new Failure('no_target', `Project "${project.name}" has a detached HEAD, so it has no default target.`, {
      hint,
    })
  }
  const isKnown = (own !== undefined || aim.base !== undefined) && (await targets.head(project, ref)) !== null
  // If this fails, so does the land, and then the changeset is kept.
  const isCurrent =
    isKnown ||
    (await targets.catchUp(project).then(
      () => true,
      () => false,
    ))
  const head = await targets.head(project, ref)
  const start = head ?? (await targets.startOf(project))
  const isUnasked = head === null && !aim.createRef && isCurrent
  if (isUnasked && (start !== null || (await hasAnyBranch(project.dir)))) {
    const where = (await readRef(project.repository, ref)) === null ? '' : ' on its remote'
    throw new Failure('unknown_ref', `Project "${project.name}" has no branch "${branchOf(ref)}"${where}.`, {
      hint: 'Name another with "target_ref", or to make it, send "create_ref": true.',
    })
  }
  const usual = own && (own.commit !== null || head !== null) ? own.commit : start
  const base = aim.base === undefined ? usual : await resolveCommit(project.repository, aim.base)
  const making = head === null && (isUnasked || aim.createRef) && { createRef: true, isFirstBranch: isUnasked }
  return { project: project.name, ref, base, ...making }
}

/** Items that have a workspace path, by the project that holds each, with the path inside it. */
export function byProject<Item extends { path: string }>(
  targets: Targets,
  items: readonly Item[],
): { project: OpenProject; items: (Item & { inner: string })[] }[] {
  const located = items.map((item) => ({ item, ...targets.locate(item.path) }))
  return [...groupBy(located, ({ project }) => project.name)].map(([name, group]) => ({
    project: targets.project(name),
    items: group.map(({ item, path }) => ({ inner: path, ...item })),
  }))
}

/** A draft that only lands the merge which its base stands for. */
export function mergeOnlyDraft(footing: Footing, message: string): Draft {
  const part = { ...footing, overrides: [], steps: [{ message, changes: [] }] }
  return { source: 'arguments', message, parts: [part], files: [], sent: [], blobs: new Map() }
}

export function requireFewFiles({ files }: Draft): void {
  if (files.length <= MAX_FILES) return
  throw new Failure('too_many_files', `This changeset has ${files.length} files, and the limit is ${MAX_FILES}.`, {
    hint: 'Put what is generated in .gitignore, or land it in parts with "paths".',
  })
}

export function nothingToLand(why: string, hint?: string): Failure {
  return new Failure(NOTHING_TO_LAND, `This changeset changes nothing: ${why}.`, { hint })
}
