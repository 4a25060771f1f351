import { hash } from 'node:crypto'
import { attempt } from '@shared/failure'
import { isWithin, joinPath } from '@shared/paths'
import { addressOfRemote } from '../../base/sync/remote-address'
import { ORIGIN, type Remotes } from '../../base/sync/remotes'
import { cleanPath } from '../../base/workspace/clean-path'
import { type OpenProject, pathIn, type Targets } from '../targets'
import type { Places } from './entries'

/** A project with the key that it has on every machine. A project with no remote has no key. */
type Keyed = OpenProject & { key: string | undefined }

/** Translates this workspace's paths to those that hold on every machine, and back. */
export class Layout {
  /** The keys of the workspace's projects. */
  readonly remotes: string[]
  /** Innermost first. */
  readonly #projects: Keyed[]

  private constructor(
    projects: Keyed[],
    private readonly targets: Targets,
  ) {
    this.#projects = projects.toSorted((a, b) => b.path.length - a.path.length)
    this.remotes = this.keysOf(projects.map(({ name }) => name))
  }

  static async read(targets: Targets, remotes: Remotes): Promise<Layout> {
    const projects: Keyed[] = []
    for (const project of targets.projects()) {
      const address = await addressOfRemote(project.repository, remotes.remoteOf(project) ?? ORIGIN)
      const place = address && `${address.host}/${address.path}`.toLowerCase()
      projects.push({ ...project, key: place && hash('sha256', place).slice(0, 24) })
    }
    return new Layout(projects, targets)
  }

  equals(other: Layout | undefined): boolean {
    const stamp = (layout: Layout): string =>
      JSON.stringify(layout.#projects.map((one) => [one.name, one.path, one.key]))
    return other !== undefined && stamp(this) === stamp(other)
  }

  keysOf(names: readonly string[]): string[] {
    return [...new Set(this.#projects.flatMap(({ name, key }) => (key && names.includes(name) ? [key] : [])))]
  }

  namesOf(keys: readonly string[]): string[] {
    return this.#projects.flatMap(({ name, key }) => (key && keys.includes(key) ? [name] : []))
  }

  placesOf(paths: readonly string[]): Places {
    const places: Places = {}
    for (const path of paths) {
      const holder = this.#projects.find((project) => isWithin(path, project.path))
      for (const project of this.#projects)
        if (project.key && (project === holder || isWithin(project.path, path)))
          (places[project.key] ??= []).push(pathIn(project, path))
    }
    return places
  }

  async pathsAt(places: Places): Promise<string[]> {
    const found: string[][] = []
    for (const project of this.#projects) {
      const paths = (project.key ? places[project.key] : undefined)?.map((inner) => joinPath(project.path, inner)) ?? []
      found.push(paths.filter((path) => attempt(() => cleanPath(path)) === path))
      // No path names the whole workspace.
      if (paths.includes('')) found.push(await this.#topOf(project))
    }
    return [...new Set(found.flat())]
  }

  async #topOf(project: OpenProject): Promise<string[]> {
    const { objects } = project.repository
    const head = await this.targets.startOf(project)
    return head === null ? [] : [...(await objects.tree(await objects.treeOf(head))).keys()]
  }
}
