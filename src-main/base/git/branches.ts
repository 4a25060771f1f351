import { gitText } from './run'

export async function localBranches(dir: string, signal?: AbortSignal): Promise<string[]> {
  const listing = await gitText(dir, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/'], { signal })
  return listing.split('\n').filter(Boolean)
}

/** Whether there is a commit on any branch, a remote's included. */
export async function hasAnyBranch(dir: string): Promise<boolean> {
  return (
    (await gitText(dir, ['for-each-ref', '--count=1', '--format=%(refname)', 'refs/heads/', 'refs/remotes/'])) !== ''
  )
}
