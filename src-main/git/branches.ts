import { gitText } from './run'

export async function localBranches(dir: string, signal?: AbortSignal): Promise<string[]> {
  const listing = await gitText(dir, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/'], { signal })
  return listing.split('\n').filter(Boolean)
}
