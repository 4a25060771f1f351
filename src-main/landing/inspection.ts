import type { Patch } from '@shared/api/swarm'
import type { Conflict } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { joinPatches, patchBetween } from '../base/git/diff-tree'
import { type MarkedFile, markedFile } from '../base/git/marked-file'
import { type OpenProject, pathIn, touches } from '../coordination/targets'
import { mergeWhole } from './build/plan'
import { Lanes, planChangeset } from './build/plan-changeset'
import type { Changeset, Part } from './changesets/changeset'
import type { Needs } from './parts'

/** A changeset's work in one project, as two commits. */
export interface Span {
  project: OpenProject
  from: string | null
  to: string
}

/** Reads changesets, and moves nothing. */
export class Inspection {
  constructor(private readonly parts: Needs<'targets' | 'changesets' | 'pins'>) {}

  async spans({ id }: Changeset): Promise<Span[]> {
    await this.parts.pins.pin([id])
    return this.parts.changesets.get(id).parts.flatMap(({ project, landed, pin }) => {
      const to = landed ? landed.commits.at(-1) : pin?.to
      return to ? [{ project: this.parts.targets.project(project), from: (landed ?? pin)?.from ?? null, to }] : []
    })
  }

  /** `path` is a workspace path. The empty path stands for all files. */
  async diff(changeset: Changeset, path = ''): Promise<Patch> {
    const spans = await this.spans(changeset)
    const relevant = spans.filter(({ project }) => touches(project, path))
    const patches = relevant.map(({ project, from, to }) => {
      const paths = [pathIn(project, path)].filter(Boolean)
      return patchBetween(project.repository, from, to, { prefix: project.path, paths })
    })
    return joinPatches(await Promise.all(patches))
  }

  /** A file of a conflicted changeset as the merge left it, with its markers. Nothing if its project has no conflict. */
  async merged(changeset: Changeset, path: string): Promise<MarkedFile | undefined> {
    const { project, path: inner } = this.parts.targets.locate(path)
    const isConflicted = (part: Part): boolean => part.project === project.name && part.conflictAt !== undefined
    const part = changeset.outcome.status === 'conflict' ? changeset.parts.find(isConflicted) : undefined
    if (!part) return undefined
    const blobs = this.parts.changesets.blobsOf(changeset)
    const merge = await mergeWhole(project.repository, part, part.conflictAt ?? null, blobs)
    return markedFile(project.repository, merge, inner)
  }

  /** The conflicts that a changeset would have with its targets as they are now. */
  async conflictsNow(changeset: Changeset): Promise<Conflict[]> {
    return (await planChangeset(changeset, new Lanes(this.parts.targets), this.parts.changesets.blobsOf(changeset)))
      .conflicts
  }

  async commitDiff(commit: string): Promise<Patch> {
    for (const { repository, path } of /^[0-9a-f]{7,64}$/.test(commit) ? this.parts.targets.projects() : []) {
      const found = await repository.objects.info(commit)
      if (found?.type !== 'commit') continue
      const [parent = null] = (await repository.objects.commit(found.oid)).parents
      return patchBetween(repository, parent, found.oid, { prefix: path })
    }
    throw new Failure('unknown_revision', `No project has the commit ${JSON.stringify(commit)}.`)
  }
}
