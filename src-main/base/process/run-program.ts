import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import fs from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { codeOf, messageOf } from '@shared/failure'
import { within } from '../async/waits'
import { KeptOutput } from './kept-output'
import { endTree, groupEnded, markedEnvironment, orphansOf, type ProcessTree } from './process-tree'
import type { Program, ProgramResult } from './program'
import { spawnInGroup } from './spawn'

// After a program has exited, its last output is already in the pipe. A background child holds any pipe that stays open.
const DRAIN_MS = 200
// Node fires a longer timer at once.
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1

/** Where a program is written down while it has processes, so that they can be ended after a crash. */
export interface ProgramRecord {
  mark: string
  /** Says that the process with this id, or its group, is ours at this moment. */
  started(pid: number): void
  ended(): void
}

interface Supervision {
  signal: AbortSignal
  record: ProgramRecord
  /** How much of stdout is kept, and as much of stderr. */
  keepBytes: number
  onOutput(chunk: Buffer): void
  /** The program has exited by itself. Whatever it started in the background can still be ended through `tree`. */
  onExit(tree: ProcessTree): void
}

type Ending = Pick<ProgramResult, 'exitCode' | 'error' | 'survivors'>

/** Resolves, whatever happens, once the program has ended; after a cancel or a timeout, once its whole tree has. */
export async function runProgram(program: Program, supervision: Supervision): Promise<ProgramResult> {
  const began = performance.now()
  const stdout = new KeptOutput(supervision.keepBytes)
  const stderr = new KeptOutput(supervision.keepBytes)
  const { record } = supervision
  const keep = (kept: KeptOutput) => (chunk: Buffer) => {
    kept.write(chunk)
    supervision.onOutput(chunk)
  }
  let ending: Ending
  try {
    const child = await start(program, record)
    child.stdout.on('data', keep(stdout))
    child.stderr.on('data', keep(stderr))
    ending = await supervise(child, program, supervision)
    for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners('data').resume()
  } catch (error) {
    record.ended()
    ending = { exitCode: null, error: whyNotStarted(program, error), survivors: [] }
  }
  return {
    ...ending,
    stdout: stdout.text(),
    stderr: stderr.text(),
    truncated: stdout.truncated || stderr.truncated,
    durationMs: Math.round(performance.now() - began),
  }
}

function start({ command, cwd, env, input }: Program, record: ProgramRecord): Promise<ChildProcessWithoutNullStreams> {
  const [name = '', ...args] = command
  const child = spawnInGroup(name, args, cwd, { PWD: cwd, ...env, ...markedEnvironment(record.mark) })
  child.stdin.on('error', () => {}).end(input)
  if (child.pid !== undefined) record.started(child.pid)
  return new Promise((resolve, reject) => child.on('error', reject).once('spawn', () => resolve(child)))
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  { timeoutMs }: Program,
  supervision: Supervision,
): Promise<Ending> {
  const { signal, record } = supervision
  const closed = new Promise<true>((resolve) => child.once('close', () => resolve(true)))
  const exited = new Promise<true>((resolve) => child.once('exit', () => resolve(true)))
  const hasExited = await within(exited, timeoutMs && Math.min(timeoutMs, LONGEST_TIMEOUT_MS), signal)
  const timeout = hasExited || signal.aborted ? undefined : `It timed out after ${Number(timeoutMs) / 1000} s.`
  const held = child.exitCode === null && child.signalCode === null
  const tree = { mark: record.mark, pid: child.pid, held, orphans: held ? [] : await orphansOf(child.pid) }
  if (child.pid !== undefined && tree.orphans?.length) record.started(child.pid)
  if (hasExited) await drained(closed)
  const reason = timeout ?? (signal.aborted ? 'It was cancelled.' : undefined)
  if (!reason) supervision.onExit(tree)
  const survivors = reason ? await endTree(tree) : []
  if (!hasExited) await drained(closed)
  // A background child whose output goes elsewhere holds no pipe open.
  if (survivors.length === 0) void closed.then(() => groupEnded(child.pid)).then(() => record.ended())
  const error = reason ?? (child.signalCode ? `It was ended by ${child.signalCode}.` : undefined)
  return { exitCode: child.exitCode, survivors, ...(error === undefined ? {} : { error }) }
}

async function drained(closed: Promise<true>): Promise<void> {
  // Timers run before pipes are read, so a busy host gives the pipes one more turn.
  if (!(await within(closed, DRAIN_MS))) await setImmediate()
}

function whyNotStarted({ command: [name], cwd }: Program, error: unknown): string {
  if (!fs.existsSync(cwd)) return `The folder ${cwd} does not exist.`
  if (codeOf(error) === 'EACCES') return `"${name}" could not be started: it is not executable.`
  if (codeOf(error) !== 'ENOENT') return `"${name}" could not be started: ${messageOf(error)}`
  const hint = name?.includes(' ') ? ' There is no shell: give each argument as an item of its own.' : ''
  return `The program "${name}" was not found.${hint}`
}
