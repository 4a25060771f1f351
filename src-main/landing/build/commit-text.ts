import type { JoinedFile } from '@shared/joins'
import { HOST_ADDRESS, HOST_NAME, identity } from '../../base/git/fast-import'
import type { Repository } from '../../base/git/repository'

const TRAILER_BLOCK = /\n\n(?:[\w-]+: .+(?:\n|$))+$/

export function authorOf({ agent }: { agent: string }): string {
  return identity(agent, `${agent}@agents.swarmdeck.invalid`)
}

/** The user, as git would name them. Without a configured name, the host stands in. */
export async function committerOf(repository: Repository): Promise<string> {
  const config = await repository.config()
  const { GIT_COMMITTER_NAME, GIT_COMMITTER_EMAIL, EMAIL } = process.env
  const name = GIT_COMMITTER_NAME || config.get('committer.name') || config.get('user.name') || HOST_NAME
  const address = GIT_COMMITTER_EMAIL || config.get('committer.email') || config.get('user.email') || EMAIL
  return identity(name, address || HOST_ADDRESS)
}

export function mergeTrailer(joined: readonly JoinedFile[] | undefined): string | undefined {
  return joined && `merged_structurally ${JSON.stringify(joined.map(({ path }) => path))}`
}

/** An agent's words with the host's trailers, such as `Changeset`. No line of the words can pass for a trailer. */
export function commitMessage(words: string, trailers: Record<string, string | undefined>): string {
  const body = words
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/^([ \t]*swarmdeck)-([\w-]+[ \t]*:)/gim, '$1 $2')
    // Git reads no trailers below a patch's divider or a scissors line.
    .replace(/^(?=---(\s|$)|. -+ >8 -+$)/gm, ' ')
    .trim()
  const lines = Object.entries(trailers).flatMap(([name, value]) =>
    value === undefined ? [] : [`Swarmdeck-${name}: ${value.replace(/[\p{C}\s]+/gu, ' ').trim()}\n`],
  )
  if (lines.length === 0) return `${body}\n`
  return `${body || 'No message'}\n${TRAILER_BLOCK.test(body) ? '' : '\n'}${lines.join('')}`
}
