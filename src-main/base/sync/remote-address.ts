import path from 'node:path'
import { withoutCredentials } from '@shared/credentials'
import type { Repository } from '../git/repository'

/** Where a remote is, without the user, password, query or `.git` that its address may have. */
interface RemoteAddress {
  /** Empty for a folder on this machine. */
  host: string
  path: string
  /** Where its pages would be served. */
  site?: string
}

/** `dir` is what a relative folder starts from. */
export function parseRemoteAddress(written: string, dir: string): RemoteAddress {
  const url = withoutCredentials(written)
  const [, scheme = 'ssh', host = '', port = '', rest = url] =
    /^(\w[\w+]*):\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(:\d+)?([^?#]*)/.exec(url) ??
    /^()(?:[^/]*@)?([^/:\\]{2,}):()(.*)/.exec(url) ??
    []
  const trimmed = (text: string): string => text.replace(/\/?(\.git)?\/*$/, '')
  if (host === '') return { host, path: trimmed(path.resolve(dir, rest)) }
  const site = /^https?$/.test(scheme) ? `${scheme}://${host}${port}` : `https://${host.replace(/^(alt)?ssh\./, '')}`
  return { host: URL.parse(site)?.hostname ?? host, path: trimmed(rest).replace(/^\/+/, ''), site }
}

export async function addressOfRemote(repository: Repository, remote: string): Promise<RemoteAddress | undefined> {
  const url = (await repository.config()).get(`remote.${remote}.url`)
  return url ? parseRemoteAddress(url, repository.dir) : undefined
}

/** The page that opens a pull request. A server that its name does not give away gets GitHub's form, as Gitea has too. */
export function compareUrl(
  { host, path: repo, site }: RemoteAddress,
  into: string,
  branch: string,
): string | undefined {
  if (site === undefined) return undefined
  const [to, from] = [into, branch].map((name) => name.split('/').map(encodeURIComponent).join('/'))
  if (host.includes('gitlab')) return `${site}/${repo}/-/compare/${to}...${from}`
  if (host.includes('bitbucket')) return `${site}/${repo}/pull-requests/new?source=${from}&dest=${to}`
  return `${site}/${repo}/compare/${to}...${from}?expand=1`
}
