import { execFile } from 'node:child_process'
import fs from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'

export interface RunningProcess {
  pid: number
  parent: number
  group: number
  /** When the process began. With the pid, this names one process for good. */
  birth: string
  environment(): string
}

const hasProc = process.platform === 'linux'
let bootId: string | undefined
let nextList: Promise<RunningProcess[]> | undefined

/** A process may end at any moment, and those of other users cannot be read. */
function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, 'latin1')
  } catch {
    return ''
  }
}

function fromProc(pid: number): RunningProcess | undefined {
  const stat = readProc(`${pid}/stat`)
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  if (!stat || fields[0] === 'Z' || fields[0] === 'X') return undefined
  bootId ??= readProc('sys/kernel/random/boot_id').trim()
  let environment: string | undefined
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    birth: `${bootId}/${fields[19]}`,
    environment: () => (environment ??= readProc(`${pid}/environ`)),
  }
}

async function fromPs(): Promise<RunningProcess[]> {
  const withEnvironment = process.platform === 'darwin' ? '-E' : '-e'
  const args = ['-axww', withEnvironment, '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command=']
  const { stdout } = await promisify(execFile)('/bin/ps', args, {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: 256 << 20,
  })
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
    birth: row[4] ?? '',
    environment: () => row[5] ?? '',
  }))
}

/** Every process but the zombies. All who ask in one turn of the event loop share one reading. */
export function listProcesses(): Promise<RunningProcess[]> {
  nextList ??= nextTurn().then(() => {
    nextList = undefined
    if (!hasProc) return fromPs()
    return fs.readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && fromProc(Number(name))) || [])
  })
  return nextList
}

/** A negative `pid` asks about a process group. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** When a process began. Missing on systems where finding out would start a process. */
export function birthOf(pid: number): string | undefined {
  return hasProc ? fromProc(pid)?.birth : undefined
}

/**
 * Tells a running process from a later one with its id. Where there is no `birthOf`, it is the present moment: a later
 * process will have been born after that.
 */
export function stampOf(pid: number): string | undefined {
  return hasProc ? birthOf(pid) : new Date().toISOString()
}

/** Whether `one` is the process whose stamp this is, or where the stamp is a moment, was in its group by then. */
export function fitsStamp(one: RunningProcess, pid: number, stamp: string): boolean {
  if (hasProc) return one.pid === pid && one.birth === stamp
  return (one.pid === pid || one.group === pid) && Date.parse(`${one.birth} UTC`) <= Date.parse(stamp)
}
