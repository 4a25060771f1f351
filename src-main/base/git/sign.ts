import { Failure, messageOf } from '@shared/failure'
import type { Repository } from './repository'
import { gitText } from './run'

// A passphrase prompt that nobody answers must not hold the queue for ever.
const PATIENCE_MS = 40_000

function identityVariables(role: 'AUTHOR' | 'COMMITTER', identity: string): Record<string, string> {
  const [, name = '', address = '', date = ''] = /^(.*) <(.*)> (.*)$/.exec(identity) ?? []
  return { [`GIT_${role}_NAME`]: name, [`GIT_${role}_EMAIL`]: address, [`GIT_${role}_DATE`]: date }
}

/** Writes a line of commits again, signed, and returns the new ids. */
export async function signCommits(
  repository: Repository,
  line: readonly string[],
  committer: string,
): Promise<string[]> {
  const signed: string[] = []
  for (const oid of line) {
    const { tree, parents, author, message } = await repository.objects.commit(oid)
    const now = parents.map((parent, index) => (index === 0 ? (signed.at(-1) ?? parent) : parent))
    try {
      signed.push(
        await gitText(repository.dir, ['commit-tree', '-S', ...now.flatMap((parent) => ['-p', parent]), tree], {
          input: message,
          env: { ...identityVariables('AUTHOR', author), ...identityVariables('COMMITTER', committer) },
          config: ['core.fsync=all'],
          signal: AbortSignal.timeout(PATIENCE_MS),
        }),
      )
    } catch (error) {
      throw new Failure('signing_failed', `commit.gpgSign is set, and signing failed: ${messageOf(error)}`, {
        hint: 'The operator must unlock or mend the signing key. Then send the changeset again.',
        cause: error,
      })
    }
  }
  return signed
}
