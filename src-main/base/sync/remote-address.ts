import path from 'node:path'
import { withoutCredentials } from '@shared/credentials'
import { isWithin } from '@shared/paths'
import type { Repository } from '../git/repository'

/** Where a remote is, without the user, password, query or `.git` that its address may have. */
interface RemoteAddress {
  /** Empty for a folder on this machine. */
  host: string
  path: string
  /** Where its pages would be served. An SSH alias does not say. */
  site?: string
}

// A name that DNS could know. The aliases of an SSH config are such as `work` or `github.com-work`.
const REAL_HOST = /\.[a-z]+$|^[\d.]+$|^\[/i
const ALIAS_OF_KNOWN_HOST = /.(github\.com|gitlab\.com|bitbucket\.org)$|^(github\.com|gitlab\.com|bitbucket\.org)./i

/** `dir` is what a relative folder starts from. */
export function parseRemoteAddress(written: string, dir: string): RemoteAddress {
  const url = withoutCredentials(written)
  const [, scheme = 'ssh', host = '', port = '', rest = url] =
    /^(\w[\w+]*):\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(:\d+)?([^?#]*)/.exec(url) ??
    /^()(?:[^/]*@)?([^/:\\]{2,}):()(.*)/.exec(url) ??
    []
  const trimmed = (text: string): string => text.replace(/\/?(\.git)?\/*$/, '')
  if (host === '') return { host, path: trimmed(path.resolve(dir, rest)) }
  const [isHttp, name] = [/^https?$/.test(scheme), host.replace(/^(alt)?ssh\./, '')]
  const site = isHttp ? `${scheme}://${host}${port}` : `https://${name}`
  const isAlias = !isHttp && (!REAL_HOST.test(name) || ALIAS_OF_KNOWN_HOST.test(name))
  return {
    host: URL.parse(site)?.hostname ?? host,
    path: trimmed(rest).replace(/^\/+/, ''),
    site: isAlias ? undefined : site,
  }
}

export async function addressOfRemote(repository: Repository, remote: string): Promise<RemoteAddress | undefined> {
  const url = (await repository.config()).get(`remote.${remote}.url`)
  return url ? parseRemoteAddress(url, repository.dir) : undefined
}

/** A repository's page is at `site`/`path`. */
export interface RepositoryPage {
  site: string
  path: string
}

/** Where people see a remote's repository. `named` is the site that the settings give. */
export function pageOf({ host, path: repo, site }: RemoteAddress, named?: string): RepositoryPage | undefined {
  if (named === undefined) return site === undefined ? undefined : { site, path: repo }
  const { origin, pathname } = new URL(named)
  const folder = pathname.replace(/^\/|\/$/g, '')
  // A folder says no more than its last two names, and an HTTP address may have the site's own folder in it.
  const inner = host === '' ? repo.split(/[/\\]/).slice(-2).join('/') : repo
  return { site: origin, path: folder === '' || isWithin(inner, folder) ? inner : `${folder}/${inner}` }
}

/** The page that opens a pull request. A server that its name does not give away gets GitHub's form, as Gitea has too. */
export function compareUrl({ site, path: repo }: RepositoryPage, into: string, branch: string): string {
  const [to, from] = [into, branch].map((name) => name.split('/').map(encodeURIComponent).join('/'))
  if (site.includes('gitlab')) return `${site}/${repo}/-/compare/${to}...${from}`
  if (site.includes('bitbucket')) return `${site}/${repo}/pull-requests/new?source=${from}&dest=${to}`
  return `${site}/${repo}/compare/${to}...${from}?expand=1`
}
