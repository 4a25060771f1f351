import fs from 'node:fs'
import os from 'node:os'
import { OperatorClient } from '@shared/api/client'
import { Failure, messageOf } from '@shared/failure'
import { gitText } from '../../base/git/run'
import { attachToHost } from '../attach'
import { Port } from '../../entry/http/port'
import { requireGit } from '../../base/git/version'
import { makeStateDir, servedFile, stateDirOf } from '../../base/workspace/state-folder'
import { findProgram } from '../../supervision/launching/find-program'
import { ADAPTERS } from '../../supervision/programs/adapters'
import { NOT_CLONED, Workspace } from '../../base/workspace/workspace'
import { requireTestedVersion } from './agent-version'
import { requireWorkspace } from './operate'

// A worktree, a pack file and the database's log each need room at once.
const LEAST_FREE_BYTES = 200 << 20

export interface Finding {
  check: string
  /** A `note` is about something optional. */
  status: 'ok' | 'note' | 'failed'
  message: string
  /** How to mend it. */
  hint?: string
}

async function finding(
  check: string,
  look: () => string | Promise<string>,
  ifNot: 'note' | 'failed' = 'failed',
): Promise<Finding> {
  try {
    return { check, status: 'ok', message: await look() }
  } catch (error) {
    return { check, status: ifNot, message: messageOf(error), hint: error instanceof Failure ? error.hint : undefined }
  }
}

function projects(root: string): string {
  requireWorkspace(root)
  const workspace = new Workspace(root)
  const opened = workspace.listedWithRoot().map((listed) => workspace.tryOpen(listed))
  const failures = opened.filter((project) => project instanceof Failure)
  const reasons = failures.map(({ message }) => message)
  if (failures.some(({ code }) => code !== NOT_CLONED)) throw new Failure('projects_failed', reasons.join(' '))
  const count = opened.length - failures.length
  return [`${root}, with ${count} ${count === 1 ? 'repository' : 'repositories'}`, ...reasons].join('. ')
}

function stateFolder(root: string): string {
  const dir = makeStateDir(root)
  const { bavail, bsize } = fs.statfsSync(dir)
  if (bavail * bsize >= LEAST_FREE_BYTES) return dir
  const hint = 'Free some space, or set SWARMDECK_HOME to a folder on another disk.'
  throw new Failure('disk_full', `The disk of ${dir} has only ${(bavail * bsize) >> 20} MiB free.`, { hint })
}

async function port(root: string): Promise<string> {
  const link = await attachToHost(root)
  if (link) {
    const operator = new OperatorClient(link)
    const { mcp_url, pid } = await operator.request('host.info', {}).finally(() => operator.close())
    return `The host (process ${pid}) serves ${mcp_url}`
  }
  const remembered = servedFile.read(stateDirOf(root))?.port
  const trial = new Port({ info() {}, error() {} })
  await trial.listen(remembered ?? 0).finally(() => trial.close())
  return remembered
    ? `No host runs, and its port ${remembered} is free`
    : 'No host has run yet; one will pick a free port'
}

async function terminals(): Promise<string> {
  await import('node-pty').catch((cause: unknown) => {
    const hint = 'Run "npm rebuild node-pty" in the Swarmdeck folder. It may need Python, make and a C++ compiler.'
    throw new Failure('pty_missing', `node-pty cannot be loaded: ${messageOf(cause).split('\n')[0]}`, { hint, cause })
  })
  return 'node-pty loads'
}

/** Checks the installation. It starts no host, and asks an agent program only for its version. */
export function checkUp(root: string): Promise<Finding[]> {
  return Promise.all([
    // On a Node that is too old, no command gets this far: the command line says so first.
    finding('Node', () => `${process.versions.node} at ${process.execPath}`),
    finding('git', () => requireGit().then(() => gitText(os.tmpdir(), ['--version']))),
    finding('workspace', () => projects(root)),
    finding('state folder', () => stateFolder(root)),
    finding('port', () => port(root)),
    finding('terminals', terminals),
    ...ADAPTERS.map((client) =>
      finding(
        client.title,
        async () => requireTestedVersion(client.name, (await findProgram(client, root)).file),
        'note',
      ),
    ),
  ])
}
