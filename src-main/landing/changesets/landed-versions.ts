import { joinPath } from '@shared/paths'
import type { Coordination } from '../../coordination/coordination'
import { type Changeset, netChanges } from './changeset'

// A larger changeset was made by a program, and its agent holds no copies of those files.
const MAX_FILES = 500

/** Notes the versions that an agent has landed, which it may edit and send whole later. */
export function noteLandedVersions({ readVersions, targets }: Coordination, changeset: Changeset): void {
  const { agent, sent, files, parts, reverts, createdAt } = changeset
  for (const { path, blob, from = null, sentAt = createdAt, isPatched = false } of sent)
    readVersions.noteLandedCopy(agent, path, { oid: blob, from, sentAt, isPatched })
  if (reverts || files.length > MAX_FILES) return
  const copies = new Set(sent.map(({ path }) => path))
  for (const { project, steps } of parts)
    for (const { path: inner, blob } of netChanges(steps)) {
      const path = joinPath(targets.project(project).path, inner)
      if (!copies.has(path)) readVersions.noteLanded(agent, path, blob)
    }
}
