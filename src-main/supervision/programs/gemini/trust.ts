import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { Failure } from '@shared/failure'
import { isInside } from '../../../base/workspace/repository'
import type { Brief } from '../launcher'
import { parseCommentedJson, readOwnSettings } from '../user-files'

/** In a trusted folder, Gemini takes hooks, servers and its model's address from these, before anybody is asked. */
const OBEYED_AT_START = ['.gemini', '.env']

function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file)
}

/** What the user has told Gemini about a folder. The longest rule counts. */
function isTrusted(folder: string, rules: Record<string, string>): boolean | undefined {
  const [rule] = Object.entries(rules)
    .filter(([place, level]) =>
      isInside(realPath(level === 'TRUST_PARENT' ? path.dirname(place) : place), realPath(folder)),
    )
    .sort(([one], [other]) => other.length - one.length)
  return rule && rule[1] !== 'DO_NOT_TRUST'
}

/**
 * Gemini has no tools in a folder that is not trusted, and does not wait for the answer. So a launch trusts its
 * worktree. This throws where that would go against the user's answer, or run settings that nobody has trusted.
 */
export function assertMayTrust({ worktree, repositories }: Brief, trustFile: string): void {
  const rules =
    readOwnSettings(trustFile, (text) => z.record(z.string(), z.string()).parse(parseCommentedJson(text))) ?? {}
  const obeyed = OBEYED_AT_START.find((name) => fs.existsSync(path.join(worktree, name)))
  const needsNoAnswer = obeyed === undefined || isTrusted(worktree, rules)
  for (const repository of repositories) {
    const answer = isTrusted(repository, rules)
    if (answer ?? needsNoAnswer) continue
    const why =
      answer === false
        ? 'You have told Gemini CLI not to trust'
        : `Gemini CLI would obey ${obeyed}, and does not yet trust`
    throw new Failure('client_untrusted', `${why} ${repository}. Start gemini there once, and trust the folder.`)
  }
}
