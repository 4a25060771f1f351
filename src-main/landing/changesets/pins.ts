import { groupBy } from '@shared/group-by'
import { Turns } from '../../base/async/turns'
import { type NewCommit, writeCommits } from '../../base/git/fast-import'
import { deleteRefs } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'
import { authorOf, commitMessage } from '../build/commit-text'
import type { Needs } from '../parts'
import type { Changeset, Part } from './changeset'
import { asEdited } from './succession'

function pinRef({ id }: Changeset): string {
  return `refs/swarmdeck/changesets/${id}`
}

function isLoose(part: Part): boolean {
  return !part.pin && !part.landed
}

interface Member {
  changeset: Changeset
  part: Part
}

/** Keeps changesets that have not landed as commits under a ref, so that plain git shows them and `git gc` keeps them. */
export class Pins {
  /** For each project, the write that has not begun. Pins that are asked for meanwhile share it. */
  readonly #next = new Map<string, { ids: Set<string>; written: Promise<void> }>()
  readonly #turns = new Turns()

  constructor(private readonly parts: Needs<'store' | 'log' | 'targets' | 'changesets'>) {}

  async pin(ids: readonly string[]): Promise<void> {
    const writes = [...this.#partsByProject(ids, isLoose)].map(([project, members]) => {
      const next = this.#nextWrite(project)
      for (const { changeset } of members) next.ids.add(changeset.id)
      return next.written
    })
    await Promise.all(writes)
  }

  /** For work that goes on whether or not it could be pinned. */
  tryToPin(ids: readonly string[]): Promise<void> {
    return this.pin(ids).catch((error) => this.parts.log.error('Changesets stay in the database, unpinned.', error))
  }

  /** Whether `git gc` could remove some of the contents, because the database lacks them, as after a worktree land. */
  isExposed(changeset: Changeset): boolean {
    const stored = this.parts.changesets.blobsOf(changeset)
    const changes = changeset.parts.flatMap((part) => part.steps).flatMap((step) => step.changes)
    return changeset.follows !== undefined || changes.some(({ blob }) => blob !== null && !stored.has(blob))
  }

  async unpin(ids: readonly string[]): Promise<void> {
    const usable = new Map(this.parts.targets.projects().map((project) => [project.name, project.dir]))
    for (const [project, members] of this.#partsByProject(ids, (part) => part.pin !== undefined)) {
      const dir = usable.get(project)
      const refs = members.map(({ changeset }) => pinRef(changeset))
      if (dir) await deleteRefs(dir, refs)
    }
    const { store, changesets } = this.parts
    const unpinned = (id: string): Part[] => changesets.get(id).parts.map((part) => ({ ...part, pin: undefined }))
    store.transaction(() => ids.forEach((id) => changesets.amend(id, { parts: unpinned(id) })))
  }

  close(): Promise<void> {
    return this.#turns.idle()
  }

  #partsByProject(ids: readonly string[], wanted: (part: Part) => boolean): Map<string, Member[]> {
    const changesets = ids.map((id) => this.parts.changesets.get(id))
    const members = changesets.flatMap((changeset) =>
      changeset.parts.filter(wanted).map((part) => ({ changeset, part })),
    )
    return groupBy(members, ({ part }) => part.project)
  }

  #nextWrite(project: string): { ids: Set<string>; written: Promise<void> } {
    const known = this.#next.get(project)
    if (known) return known
    const ids = new Set<string>()
    const written = this.#turns.run(project, () => {
      this.#next.delete(project)
      return this.#write(project, [...ids])
    })
    this.#next.set(project, { ids, written })
    return { ids, written }
  }

  async #write(project: string, ids: readonly string[]): Promise<void> {
    const members = this.#partsByProject(ids, isLoose).get(project)
    if (!members) return
    const { repository } = this.parts.targets.project(project)
    const blobs = new Map(members.flatMap(({ changeset }) => [...this.parts.changesets.blobsOf(changeset)]))
    const commits: NewCommit[] = []
    const spans: (Span & { taken: Changeset })[] = []
    for (const { changeset, part } of members)
      spans.push({ taken: changeset, ...(await addCommits(commits, repository, changeset, part)) })
    const written = await writeCommits(repository, commits, blobs)
    this.parts.store.transaction(() => {
      for (const { taken, from, to } of spans) {
        const changeset = this.parts.changesets.get(taken.id)
        // A changeset that was resolved meanwhile has new contents, which git does not have yet.
        if (changeset.revision !== taken.revision) continue
        const pin = { from: typeof from === 'number' ? (written[from] ?? null) : from, to: written[to] ?? '' }
        const parts = changeset.parts.map((part) => (part.project === project ? { ...part, pin } : part))
        this.parts.changesets.amend(taken.id, { parts })
        if (!parts.some(isLoose)) this.parts.changesets.setBlobs(taken.id, new Map())
      }
    })
  }
}

/** The two ends of a part's work. A number is the index of a commit that is being written. */
interface Span {
  from: NewCommit['parent']
  to: number
}

/** Adds a row of commits that holds every version of a file that landing this part may need. */
async function addCommits(
  commits: NewCommit[],
  repository: Repository,
  changeset: Changeset,
  part: Part,
): Promise<Span> {
  const { project, base, overrides, steps } = part
  let from: NewCommit['parent'] = base
  for (const earlier of changeset.follows ?? []) {
    const changes = asEdited(earlier)
      .filter((version) => version.project === project)
      .map(({ change }) => change)
    if (changes.length > 0)
      from = commits.push({ parent: from, changes, message: `As ${earlier.changeset} has them` }) - 1
  }
  if (overrides.length > 0 || from !== base) {
    const tree = from === base ? undefined : base && (await repository.objects.treeOf(base))
    const message = 'The versions that these edits were made to'
    from = commits.push({ parent: from, tree, changes: overrides, message }) - 1
  }
  for (const [index, { changes, message }] of steps.entries()) {
    const ref = index === steps.length - 1 ? pinRef(changeset) : undefined
    const parent = index === 0 ? from : commits.length - 1
    commits.push({ parent, changes, message: commitMessage(message, {}), author: authorOf(changeset), ref })
  }
  return { from, to: commits.length - 1 }
}
