import path from 'node:path'
import { foldersAbove, joinPath, withinAny } from '@shared/paths'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo, sameEntry } from '../../base/git/entries'
import { entryIn } from '../../base/git/entry-in'
import { statIfPresent } from '../../base/git/files'
import { snapshotTree } from '../../base/git/snapshot'
import { badPath, cleanPath } from '../../base/workspace/clean-path'
import type { OpenProject, Targets } from '../../coordination/targets'
import { type Aim, byProject, type Draft, footingIn, nothingToLand } from './draft'

/** A draft from the uncommitted edits to some paths in the projects' own checkouts. */
export async function draftFromCheckout(
  targets: Targets,
  request: Aim & { message: string; paths: readonly string[] },
): Promise<Draft> {
  const { message } = request
  const draft: Draft = { source: 'checkout', message, parts: [], files: [], sent: [], blobs: new Map() }
  const named = request.paths.map((written) => ({ path: cleanPath(written) }))
  for (const { project, items } of byProject(targets, named)) {
    const { repository } = project
    const footing = await footingIn(targets, project, request)
    const head = await repository.objects.idOf('HEAD')
    const present: string[] = []
    for (const item of items) if (await isPresent(project, head, item)) present.push(item.inner)
    if (present.length === 0) continue
    const all = await changesBetween(repository, head, await snapshotTree(project.dir, present))
    const isNamed = withinAny(present)
    const changes = all.filter((change) => isNamed(change.path))
    // The files on disk follow the checkout's HEAD, so that is the version they were edited from.
    const overrides: Change[] = []
    for (const { path: file } of request.base === undefined ? changes : []) {
      const before = await repository.objects.entry(head, file)
      if (!sameEntry(before, await repository.objects.entry(footing.base, file))) overrides.push(changeTo(file, before))
    }
    if (changes.length > 0) draft.parts.push({ ...footing, overrides, steps: [{ message, changes }] })
    for (const change of changes) draft.files.push(joinPath(project.path, change.path))
  }
  if (draft.parts.length > 0) return draft
  throw nothingToLand("none of these paths has an uncommitted edit in the project's checkout")
}

/** Whether there is or was anything at a path. */
async function isPresent(
  project: OpenProject,
  head: string | null,
  item: { path: string; inner: string },
): Promise<boolean> {
  const link = foldersAbove(item.inner).find((above) => statIfPresent(path.join(project.dir, above))?.isSymbolicLink())
  if (link) throw badPath(item.path, `leads through ${JSON.stringify(link)}, which is a symbolic link`)
  const entry = await entryIn(project.repository, head, item.inner, item.path)
  return entry !== undefined || statIfPresent(path.join(project.dir, item.inner)) !== undefined
}
