import { execFile } from 'node:child_process'
import os from 'node:os'
import { promisify } from 'node:util'
import { Failure } from '@shared/failure'
import type { ForgeKind } from '@shared/pull-requests'
import { keepSecret } from '@shared/token-shape'
import { withholdVariables } from '../../process/spawn'
import { AUTH_FAILED } from '../transfers'
import { isHostedGithub } from './github'

// As gh reads them, so that a token for github.com is never sent to another server.
const HOSTED = ['GH_TOKEN', 'GITHUB_TOKEN']
const ENTERPRISE = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN']
const GITEA = ['GITEA_TOKEN']
// A keyring may ask for its password, and nobody may be there.
const GH_PATIENCE_MS = 10_000

function variablesFor(kind: ForgeKind, site: URL): string[] {
  return kind === 'gitea' ? GITEA : isHostedGithub(site) ? HOSTED : ENTERPRISE
}

/** From now on, no child gets this forge's tokens, and neither the journal nor the log. */
export function guardTokens(kind: ForgeKind): void {
  const names = kind === 'gitea' ? GITEA : [...HOSTED, ...ENTERPRISE]
  withholdVariables(names)
  for (const name of names) keepSecret(process.env[name]?.trim() ?? '')
}

export function tokenHint(kind: ForgeKind, site: URL): string {
  const login = kind === 'github' ? `run "gh auth login --hostname ${site.host}", or ` : ''
  const rights = 'may read issues and statuses, and write pull requests'
  return `The operator must ${login}start Swarmdeck with a token in ${variablesFor(kind, site)[0]} that ${rights}.`
}

async function askGh(site: URL, signal: AbortSignal): Promise<string> {
  const options = { cwd: os.homedir(), timeout: GH_PATIENCE_MS, signal, windowsHide: true }
  // Whether gh is missing or signed out, the hint for a missing token says what to do.
  const answer = await promisify(execFile)('gh', ['auth', 'token', '--hostname', site.host], options).catch(() => {})
  return answer?.stdout.trim() ?? ''
}

export async function findToken(kind: ForgeKind, site: URL, signal: AbortSignal): Promise<string> {
  const given = variablesFor(kind, site).map((name) => process.env[name]?.trim())
  const token = given.find(Boolean) ?? (kind === 'github' ? await askGh(site, signal) : '')
  if (!/^[!-~]+$/.test(token))
    throw new Failure(AUTH_FAILED, `There is no usable token for ${site.host}.`, { hint: tokenHint(kind, site) })
  keepSecret(token)
  return token
}
