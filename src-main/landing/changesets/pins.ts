import type { Targets } from '../../coordination/targets'
import { type NewCommit, writeCommits } from '../../base/git/fast-import'
import { setRefs } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'
import type { Log } from '../../base/process/log'
import type { Store } from '../../base/store/database'
import { authorOf, commitMessage } from '../build/commit-text'
import type { Changeset, Part } from './changeset'
import type { Changesets } from './changesets'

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

function partsByProject(changesets: readonly Changeset[], wanted: (part: Part) => boolean): Map<string, Member[]> {
  const groups = new Map<string, Member[]>()
  for (const changeset of changesets)
    for (const part of changeset.parts.filter(wanted))
      groups.set(part.project, [...(groups.get(part.project) ?? []), { changeset, part }])
  return groups
}

/** Keeps changesets that have not landed as commits under a ref, so that plain git shows them and `git gc` keeps them. */
export class Pins {
  readonly #store: Store
  readonly #log: Log
  readonly #changesets: Changesets
  readonly #targets: Targets
  /** For each project, the write that has not begun. Those asked for meanwhile share it, and so one git serves all. */
  readonly #next = new Map<string, { changesets: Set<Changeset>; written: Promise<void> }>()
  readonly #last = new Map<string, Promise<unknown>>()

  constructor({ store, log }: { store: Store; log: Log }, changesets: Changesets, targets: Targets) {
    this.#store = store
    this.#log = log
    this.#changesets = changesets
    this.#targets = targets
  }

  async pin(changesets: readonly Changeset[]): Promise<void> {
    const writes = [...partsByProject(changesets, isLoose)].map(([project, members]) => {
      const next = this.#nextWrite(project)
      for (const { changeset } of members) next.changesets.add(changeset)
      return next.written
    })
    await Promise.all(writes)
  }

  /** For work that goes on whether or not it could be pinned. */
  tryToPin(changesets: readonly Changeset[]): Promise<void> {
    return this.pin(changesets).catch((error) => this.#log.error('Changesets stay in the database, unpinned.', error))
  }

  /** Whether some of its contents are in git alone, as those from a worktree are, and not in the database. */
  isExposed(changeset: Changeset): boolean {
    const stored = this.#changesets.blobsOf(changeset)
    const changes = changeset.parts.flatMap((part) => part.steps).flatMap((step) => step.changes)
    return changeset.follows !== undefined || changes.some(({ blob }) => blob !== null && !stored.has(blob))
  }

  async unpin(changesets: readonly Changeset[]): Promise<void> {
    const usable = new Map(this.#targets.projects().map((project) => [project.name, project.dir]))
    for (const [project, members] of partsByProject(changesets, (part) => part.pin !== undefined)) {
      const dir = usable.get(project)
      const refs = members.map(({ changeset }): [string, null] => [pinRef(changeset), null])
      if (dir) await setRefs(dir, refs)
    }
    this.#store.transaction(() => {
      // Read again, since a landed changeset may have been reverted meanwhile.
      for (const changeset of changesets.map(({ id }) => this.#changesets.get(id)))
        this.#changesets.save(changeset, { parts: changeset.parts.map((part) => ({ ...part, pin: undefined })) })
    })
  }

  async close(): Promise<void> {
    await Promise.all(this.#last.values())
  }

  #nextWrite(project: string): { changesets: Set<Changeset>; written: Promise<void> } {
    const known = this.#next.get(project)
    if (known) return known
    const changesets = new Set<Changeset>()
    const written = Promise.resolve(this.#last.get(project)).then(() => {
      this.#next.delete(project)
      return this.#write(project, [...changesets])
    })
    this.#next.set(project, { changesets, written })
    this.#last.set(project, Promise.allSettled([written]))
    return { changesets, written }
  }

  async #write(project: string, changesets: readonly Changeset[]): Promise<void> {
    const members = partsByProject(changesets, isLoose).get(project)
    if (!members) return
    const { repository } = this.#targets.project(project)
    const blobs = new Map(members.flatMap(({ changeset }) => [...this.#changesets.blobsOf(changeset)]))
    const taken = members.map((member) => ({ ...member, revision: member.changeset.revision }))
    const commits: NewCommit[] = []
    const spans: (Span & { changeset: Changeset; revision: number })[] = []
    for (const { changeset, part, revision } of taken)
      spans.push({ changeset, revision, ...(await addCommits(commits, repository, changeset, part)) })
    const ids = await writeCommits(repository, commits, blobs)
    this.#store.transaction(() => {
      for (const { changeset, revision, from, to } of spans) {
        // A changeset that was resolved meanwhile has new contents, which git does not have yet.
        if (changeset.revision !== revision) continue
        const pin = { from: typeof from === 'number' ? (ids[from] ?? null) : from, to: ids[to] ?? '' }
        const parts = changeset.parts.map((part) => (part.project === project ? { ...part, pin } : part))
        this.#changesets.save(changeset, { parts })
        if (!parts.some(isLoose)) this.#changesets.setBlobs(changeset, new Map())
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
  for (const { changeset: earlier, versions } of changeset.follows ?? []) {
    const changes = versions.filter((version) => version.project === project).map(({ change }) => change)
    if (changes.length > 0) from = commits.push({ parent: from, changes, message: `As ${earlier} has them` }) - 1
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
