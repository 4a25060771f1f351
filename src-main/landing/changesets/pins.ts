import type { Targets } from '../../coordination/targets'
import { type NewCommit, writeCommits } from '../../git/fast-import'
import { setRefs } from '../../git/refs'
import { authorOf, commitMessage } from '../build/commit-text'
import type { Changeset, Part } from './changeset'
import type { Changesets } from './changesets'

function pinRef({ id }: Changeset): string {
  return `refs/swarmdeck/changesets/${id}`
}

function partsByProject(
  changesets: readonly Changeset[],
  wanted: (part: Part) => boolean,
): Map<string, [Changeset, Part][]> {
  const groups = new Map<string, [Changeset, Part][]>()
  for (const changeset of changesets)
    for (const part of changeset.parts.filter(wanted))
      groups.set(part.project, [...(groups.get(part.project) ?? []), [changeset, part]])
  return groups
}

/** Keeps changesets that have not landed as commits under a ref, so that plain git shows them and `git gc` keeps them. */
export class Pins {
  readonly #changesets: Changesets
  readonly #targets: Targets

  constructor(changesets: Changesets, targets: Targets) {
    this.#changesets = changesets
    this.#targets = targets
  }

  async pin(changesets: readonly Changeset[]): Promise<void> {
    const isLoose = (part: Part): boolean => !part.pin && !part.landed
    const loose = changesets.filter((changeset) => changeset.parts.some(isLoose))
    for (const [project, members] of partsByProject(loose, isLoose)) {
      const commits: NewCommit[] = []
      const spans = members.map(([changeset, part]) => {
        const { base, overrides, steps } = part
        const message = 'The versions that these edits were made to'
        const from = overrides.length > 0 ? commits.push({ parent: base, changes: overrides, message }) - 1 : base
        for (const [index, { changes, message: words }] of steps.entries()) {
          const ref = index === steps.length - 1 ? pinRef(changeset) : undefined
          const parent = index === 0 ? from : commits.length - 1
          commits.push({ parent, changes, message: commitMessage(words, {}), author: authorOf(changeset), ref })
        }
        return { part, from, to: commits.length - 1 }
      })
      const blobs = new Map(members.flatMap(([changeset]) => [...this.#changesets.blobsOf(changeset)]))
      const ids = await writeCommits(this.#targets.project(project).repository, commits, blobs)
      for (const { part, from, to } of spans)
        part.pin = { from: typeof from === 'number' ? (ids[from] ?? null) : from, to: ids[to] ?? '' }
    }
    // One that was resolved meanwhile has new contents, which git does not have yet.
    for (const changeset of loose.filter(({ parts }) => !parts.some(isLoose))) {
      this.#changesets.save(changeset, {})
      this.#changesets.setBlobs(changeset, new Map())
    }
  }

  async unpin(changesets: readonly Changeset[]): Promise<void> {
    const usable = new Map(this.#targets.projects().map((project) => [project.name, project.dir]))
    for (const [project, members] of partsByProject(changesets, (part) => part.pin !== undefined)) {
      const dir = usable.get(project)
      if (dir)
        await setRefs(
          dir,
          members.map(([changeset]) => [pinRef(changeset), null]),
        )
    }
    for (const changeset of changesets)
      this.#changesets.save(changeset, { parts: changeset.parts.map((part) => ({ ...part, pin: undefined })) })
  }
}
