import path from 'node:path'
import { joinPath } from '@shared/paths'
import type { BranchCommit } from '../base/git/log'
import type { Coordination } from '../coordination/coordination'
import type { OpenProject } from '../coordination/targets'
import { changedTogether } from '../projects/context/related'
import type { CommitLog } from '../projects/history/commit-log'
import { type Changeset, netChanges, type Part, targetOf } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'

const MAX_SUSPECTS = 5
const MAX_PATHS_SHOWN = 5
// Each costs a search of history, and a read.
const MAX_FILES_EXAMINED = 16
const MAX_TEXT_BYTES = 256 << 10
// A shorter name without its extension, such as "a", is in any text.
const SHORTEST_STEM = 3

/** How a land touches a failure, the surest way first. */
const LINKS = ['named_in_output', 'same_file', 'related'] as const
type Link = (typeof LINKS)[number]

export interface Suspect {
  project: string
  commit: string
  /** Missing for a commit that no agent landed. */
  agent?: string
  by: Link
  untrusted: { title: string; paths: string[] }
}

/** What a gate ran with that the changeset's agent did not have. */
export interface SinceBase {
  commits: number
  suspects: Suspect[]
}

/** Whether a text names a file, with or without its folder and its extension. */
function mentionsIn(text: string): (file: string) => boolean {
  const words = new Set([
    ...(text.match(/[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*/gu) ?? []),
    ...text.split(/[^\p{L}\p{N}_-]+/u),
  ])
  return (file) => {
    const { base, name } = path.posix.parse(file)
    if (words.has(base) || (name.length >= SHORTEST_STEM && words.has(name))) return true
    return /^\.|\s/.test(base) && text.includes(base)
  }
}

/** Finds the lands since a changeset's base that may be why it failed a gate. */
export class GateSuspects {
  readonly #coordination: Coordination
  readonly #log: CommitLog
  readonly #changesets: Changesets

  constructor(coordination: Coordination, log: CommitLog, changesets: Changesets) {
    this.#coordination = coordination
    this.#log = log
    this.#changesets = changesets
  }

  async of(changeset: Changeset): Promise<SinceBase> {
    const { targets, branchLogs, lands } = this.#coordination
    const failed = changeset.outcome.checks?.filter(({ passed }) => !passed) ?? []
    const isInOutput = mentionsIn(failed.map(({ output }) => output).join('\n'))
    const found: SinceBase = { commits: 0, suspects: [] }
    for (const part of changeset.parts) {
      const project = targets.project(part.project)
      const head = await targets.head(project, targetOf(part))
      if (head === null || head === part.base) continue
      const commits = (await branchLogs.since(project.repository, targetOf(part), part.base, head))('')
      const own = new Set(netChanges(part.steps).map((change) => change.path))
      const isRelated = await this.#relatedTo(changeset, part, project)
      const links = { named_in_output: isInOutput, same_file: (file: string) => own.has(file), related: isRelated }
      found.commits += commits.length
      for (const commit of commits) {
        const suspect = suspectOf(commit, project, links)
        if (suspect) found.suspects.push({ ...suspect, agent: lands.of(commit.commit)?.agent })
      }
    }
    const likeliest = found.suspects.toSorted((a, b) => LINKS.indexOf(a.by) - LINKS.indexOf(b.by))
    return { ...found, suspects: likeliest.slice(0, MAX_SUSPECTS) }
  }

  /** Files that history changes together with the changeset's own, or that those name, as an import does. */
  async #relatedTo(changeset: Changeset, part: Part, project: OpenProject): Promise<(file: string) => boolean> {
    const { repository } = project
    const changes = netChanges(part.steps).slice(0, MAX_FILES_EXAMINED)
    const places = changes.map((change) => ({ project, repository, commit: part.base, path: change.path }))
    const companions = new Set((await changedTogether(this.#log, places)).map((place) => place.path))
    const sent = this.#changesets.blobsOf(changeset)
    const texts = changes.map(async ({ blob }) => {
      if (blob === null) return ''
      const size = sent.get(blob)?.length ?? (await repository.objects.info(blob))?.size ?? Infinity
      return size > MAX_TEXT_BYTES ? '' : String(sent.get(blob) ?? (await repository.objects.blob(blob)))
    })
    const isNamed = mentionsIn((await Promise.all(texts)).join('\n'))
    return (file) => companions.has(file) || isNamed(file)
  }
}

function suspectOf(
  { commit, subject, paths }: BranchCommit,
  project: OpenProject,
  links: Record<Link, (file: string) => boolean>,
): Suspect | undefined {
  const by = LINKS.find((link) => paths.some(links[link]))
  if (!by) return undefined
  const shown = paths.filter(links[by]).slice(0, MAX_PATHS_SHOWN)
  const untrusted = { title: subject, paths: shown.map((file) => joinPath(project.path, file)) }
  return { project: project.name, commit, by, untrusted }
}
