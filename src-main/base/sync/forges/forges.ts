import { setMaxListeners } from 'node:events'
import { Failure } from '@shared/failure'
import type { ForgeKind } from '@shared/pull-requests'
import type { Repository } from '../../git/repository'
import type { Settings } from '../../workspace/settings'
import { addressOfRemote, type RepositoryPage, pageOf } from '../remote-address'
import { ORIGIN } from '../remotes'
import { Connection } from './connection'
import type { Forge } from './forge'
import { GITEA, gitea } from './gitea'
import { GITHUB, github, githubApi } from './github'
import { findToken, guardTokens, tokenHint } from './tokens'

interface Place {
  name: string
  repository: Repository
}

interface Client {
  forge: Forge
  connection: Connection
}

/** Each project's forge. Its address is read once for each trusted version of the settings, and then stays. */
export class Forges {
  readonly #clients = new Map<string, Client>()
  readonly #stop = new AbortController()

  constructor(private readonly settings: Settings) {
    setMaxListeners(0, this.#stop.signal)
    const reset = (): void => {
      const all = settings.current()
      this.#clients.clear()
      for (const { forge } of [all, ...Object.values(all.projects)]) if (forge) guardTokens(forge)
    }
    reset()
    settings.changed.listen(reset)
  }

  kindOf(project: string): ForgeKind | undefined {
    return this.settings.forProject(project).forge
  }

  /** Where people see the project's repository, if that is known. */
  async pageOf({ name, repository }: Place): Promise<RepositoryPage | undefined> {
    const { remote = ORIGIN, forgeUrl } = this.settings.forProject(name)
    const address = await addressOfRemote(repository, remote)
    return address && pageOf(address, forgeUrl)
  }

  async of(project: Place): Promise<Forge> {
    const known = this.#clients.get(project.name)
    if (known) return known.forge
    const made = await this.#connect(project)
    const client = this.#clients.get(project.name) ?? made
    this.#clients.set(project.name, client)
    return client.forge
  }

  /** Gives a refused token another try. */
  renew(project: string): void {
    this.#clients.get(project)?.connection.renew()
  }

  get isClosed(): boolean {
    return this.#stop.signal.aborted
  }

  /** Ends the requests that are under way. */
  close(): void {
    this.#stop.abort()
  }

  async #connect(project: Place): Promise<Client> {
    const kind = this.kindOf(project.name)
    if (!kind) {
      const hint = 'Set "forge: github" or "forge: gitea" in swarmdeck.yaml, and trust it.'
      throw new Failure('no_forge', `Project "${project.name}" has no forge.`, { hint })
    }
    const page = await this.pageOf(project)
    const [repo, owner, ...above] = page?.path.split('/').reverse() ?? []
    const site = page && URL.parse([page.site, ...above.reverse()].join('/'))
    if (!site || !owner || !repo) {
      const hint = 'Name it with "forge_url" in swarmdeck.yaml, such as "forge_url: https://github.com".'
      throw new Failure('no_forge', `The remote of project "${project.name}" does not say where its forge is.`, {
        hint,
      })
    }
    const { signal } = this.#stop
    const access = {
      owner,
      repo,
      signal,
      findToken: () => findToken(kind, site, signal),
      tokenHint: tokenHint(kind, site),
    }
    const connection =
      kind === 'github'
        ? new Connection(GITHUB, { ...access, api: githubApi(site) })
        : new Connection(GITEA, { ...access, api: `${site.href.replace(/\/$/, '')}/api/v1` })
    return { connection, forge: kind === 'github' ? github(connection) : gitea(connection) }
  }
}
