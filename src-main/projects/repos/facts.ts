import { LRUCache } from 'lru-cache'
import type { RepoFacts } from '@shared/repos'
import { gitText } from '../../base/git/run'
import type { Status } from '../../base/git/status'
import { detectBuildSystems } from './build-systems'

const MAX_SUBJECT_LENGTH = 200

type LastCommit = NonNullable<RepoFacts['last_commit']>

// A commit never changes, so a project whose HEAD stands still costs one process, not two.
const commits = new LRUCache<string, LastCommit>({ max: 4096 })

export async function factsOf(
  dir: string,
  { commit, files, ...status }: Status,
  signal: AbortSignal,
): Promise<RepoFacts> {
  return {
    ...status,
    dirty: files.length > 0,
    changes: files.length,
    last_commit: commit === null ? null : await describeCommit(dir, commit, signal),
    languages: [...new Set(detectBuildSystems(dir).flatMap((system) => [...system.languages, system.name]))],
  }
}

async function describeCommit(dir: string, commit: string, signal: AbortSignal): Promise<LastCommit> {
  let known = commits.get(commit)
  if (!known) {
    const args = ['log', '-1', '--encoding=UTF-8', '--format=%ct%n%s', commit, '--']
    const [seconds, subject = ''] = (await gitText(dir, args, { signal })).split('\n')
    known = { commit, at: Number(seconds) * 1000, subject: subject.slice(0, MAX_SUBJECT_LENGTH) }
    commits.set(commit, known)
  }
  return known
}
