import type { Command } from 'commander'
import { OperatorClient } from '@shared/api/client'
import { codeOf, Failure } from '@shared/failure'
import { attachToHost } from '../attach'
import type { Host } from '../../host/host'
import { hasProjects, servedWithin, wasServed } from '../../base/workspace/locate'
import { stopOnSignals } from '../signals'
import { STARTED_BY_HOST } from '../../base/process/spawn'
import { globalOptions, type Output, print, say, workspaceOf } from './invocation'

// Quicker commands need no word of progress.
const SLOW_MS = 1500

export interface Operating {
  operator: OperatorClient
  command: Command
  /** No host was running, so one was started for this command alone. */
  brief: boolean
}

export function refuseUnderAgent(): void {
  if (!process.env[STARTED_BY_HOST]) return
  throw new Failure('operator_only', 'This command is for the operator, and an agent or a tool started this process.', {
    hint: 'Ask the person in charge to run it in a terminal of their own.',
  })
}

export function requireWorkspace(root: string): void {
  if (wasServed(root) || hasProjects(root)) return
  throw new Failure('no_workspace', `${root} is not a git repository, and holds none.`, {
    hint: 'Go to a repository, or name one with --workspace DIR.',
  })
}

/** The workspace of a command that would make a new one, unless the person is probably just one folder too high. */
export function intendedWorkspace(command: Command): string {
  const root = workspaceOf(command)
  const [served] = globalOptions(command).workspace === undefined ? servedWithin(root) : []
  if (served === undefined) return root
  throw new Failure('no_workspace', `${root} is not a workspace, but it holds the workspace ${served}.`, {
    hint: 'Go there, or name it with --workspace. To make a workspace of this whole folder, add "--workspace .".',
  })
}

/** Says what is being waited for, if that takes a while. */
export async function waitingFor<T>(what: string, work: Promise<T>): Promise<T> {
  const timer = setTimeout(() => say(`Waiting for ${what}…`), SLOW_MS)
  return work.finally(() => clearTimeout(timer))
}

async function reachHost(root: string): Promise<{ operator: OperatorClient; host?: Host }> {
  const link = await attachToHost(root)
  if (link) return { operator: new OperatorClient(link) }
  requireWorkspace(root)
  const { startHost } = await import('../../host/host')
  try {
    const host = await waitingFor('the workspace to open', startHost({ root, brief: true }))
    stopOnSignals(() => void host.stop())
    return { operator: new OperatorClient(host.link), host }
  } catch (error) {
    const rival = codeOf(error) === 'host_running' ? await attachToHost(root) : undefined
    if (rival) return { operator: new OperatorClient(rival) }
    throw error
  }
}

/** Runs an operator's command against the workspace's host, or with none running against one of its own, and prints the result. */
export async function asOperator(command: Command, work: (operating: Operating) => Promise<Output>): Promise<void> {
  refuseUnderAgent()
  const { operator, host } = await reachHost(intendedWorkspace(command))
  try {
    print(command, await work({ operator, command, brief: host !== undefined }))
  } finally {
    operator.close()
    await host?.stop()
  }
}

/** A command's action that runs `work` through `asOperator`. `work` also gets the command's arguments and options. */
export function operatorAction<Args extends unknown[]>(
  work: (operating: Operating, ...args: Args) => Promise<Output>,
): (this: Command, ...args: Args) => Promise<void> {
  return function (...args) {
    return asOperator(this, (operating) => work(operating, ...args))
  }
}
