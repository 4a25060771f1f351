import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { fitsStamp, listProcesses, type RunningProcess, isRunning } from './process-list'
import type { Environment } from './spawn'

const KILL_AFTER_MS = 2000
const GIVE_UP_AFTER_MS = 4000
// Most programs end within a few milliseconds of SIGTERM; those that do not are looked at less and less often.
const FIRST_LOOK_MS = 5
const LONGEST_LOOK_MS = 100
const BACKGROUND_LOOK_MS = 10_000

/** A program that we started in a group of its own, and all that it started. */
export interface ProcessTree {
  /** A value in the environment of each process, which finds the processes that have left the group. */
  mark: string
  pid?: number
  /** From `stampOf`. macOS hides the environment of its own programs, so the mark alone would miss a shell. */
  birth?: string
  /** The first process has not been reaped, so no other process can have its `pid`. */
  held?: boolean
  /** The processes in the group when the first process exited. Such a child may have emptied its environment. */
  orphans?: Pick<RunningProcess, 'pid' | 'birth'>[]
}

/** The marks of outer hosts stay, so that they can end what a host inside them started. */
export function markedEnvironment(mark: string): Environment {
  return { SWARMDECK_MARKS: `${process.env.SWARMDECK_MARKS ?? ''} ${mark}`.trim() }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // The process has gone, or it belongs to another user and will be named as a survivor.
  }
}

function hasMembers(group: number): boolean {
  return process.platform !== 'win32' && isRunning(-group)
}

/** Resolves once a process group is empty. It keeps no host from exiting. */
export async function groupEnded(group: number | undefined): Promise<void> {
  if (group === undefined) return
  while (hasMembers(group)) await sleep(BACKGROUND_LOOK_MS, undefined, { ref: false })
}

/** The processes of a group whose first process has just exited. */
export async function orphansOf(group: number | undefined): Promise<ProcessTree['orphans']> {
  if (group === undefined || !hasMembers(group)) return []
  return (await listProcesses()).filter((one) => one.group === group)
}

/** Finds a tree's processes, and remembers them, because a process cannot be traced once its parent has ended. */
class Members {
  readonly #births = new Map<number, string>()

  constructor(private readonly tree: ProcessTree) {
    for (const { pid, birth } of tree.orphans ?? []) this.#births.set(pid, birth)
  }

  async find(): Promise<RunningProcess[]> {
    const { mark, pid, birth, held } = this.tree
    const all = (await listProcesses()).filter((one) => one.pid !== process.pid)
    const isKnown = (one: RunningProcess): boolean =>
      (held && one.group === pid) ||
      (pid !== undefined && birth !== undefined && fitsStamp(one, pid, birth)) ||
      this.#births.get(one.pid) === one.birth ||
      one.environment().includes(mark)
    const members = new Set(all.filter(isKnown))
    for (const member of members) {
      this.#births.set(member.pid, member.birth)
      const bringsGroup = member.group === pid || member.group === member.pid
      for (const other of all) {
        if (other.parent === member.pid || (bringsGroup && other.group === member.group)) members.add(other)
      }
    }
    return [...members]
  }

  send(members: RunningProcess[], name: NodeJS.Signals): void {
    const group = this.tree.pid
    if (group !== undefined && members.some((member) => member.group === group)) signal(-group, name)
    for (const member of members) if (member.group !== group) signal(member.pid, name)
  }
}

function endOnWindows({ pid, held }: ProcessTree): Promise<number[]> {
  // Nothing here tells a process from a later one with the same id.
  if (pid === undefined || !held) return Promise.resolve([])
  const NOT_FOUND = 128
  return new Promise((resolve) => {
    const options = { timeout: GIVE_UP_AFTER_MS, windowsHide: true }
    execFile('taskkill', ['/PID', String(pid), '/T', '/F'], options, (error) =>
      resolve(error && error.code !== NOT_FOUND ? [pid] : []),
    )
  })
}

/** SIGTERM once, then SIGKILL. Resolves, with the processes that are still there, when all have gone or time is up. */
export async function endTree(tree: ProcessTree): Promise<number[]> {
  if (process.platform === 'win32') return endOnWindows(tree)
  const members = new Members(tree)
  let left = await members.find()
  members.send(left, 'SIGTERM')
  const began = performance.now()
  const elapsed = (): number => performance.now() - began
  for (let pause = FIRST_LOOK_MS; left.length > 0 && elapsed() < GIVE_UP_AFTER_MS; pause *= 2) {
    await sleep(Math.min(pause, LONGEST_LOOK_MS))
    left = await members.find()
    if (elapsed() >= KILL_AFTER_MS) members.send(left, 'SIGKILL')
  }
  return left.map((member) => member.pid)
}
