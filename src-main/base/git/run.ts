import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import fs from 'node:fs'
import { Failure, messageOf } from '@shared/failure'
import { type Environment, spawnInGroup } from '../process/spawn'
import { hostConfig } from './host-config'
import { namedHooksOff } from './named-hooks'
import { nameBytes, nameText } from './names'

// Far above any listing of a real repository, and low enough that a surprise cannot exhaust memory.
const DEFAULT_MAX_BYTES = 256 << 20
const MAX_STDERR_BYTES = 64 << 10

export const GIT_ENVIRONMENT: Environment = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  LC_MESSAGES: 'C',
  LC_ALL: undefined,
  LANGUAGE: undefined,
}

export interface GitOptions {
  input?: string | Buffer
  env?: Environment
  /** `key=value` settings for this run alone. */
  config?: readonly string[]
  /** Exit statuses beside 0 that the caller handles. Any other throws, with git's own words. */
  expect?: readonly number[]
  /** Narrows `expect` to the failures whose words match. */
  refusal?: RegExp
  signal?: AbortSignal
  /** Called whenever git prints something, on either stream. */
  onOutput?: () => void
  /** Git is stopped after this much output, and the result says `truncated`. Without it, too much is an error. */
  cutAfterBytes?: number
}

export interface GitResult {
  exitCode: number
  stdout: Buffer
  stderr: string
  truncated: boolean
}

/** Starts git on the host's own behalf: no hooks, no prompts, literal paths. */
export function startGit(
  dir: string,
  args: readonly string[],
  options: Pick<GitOptions, 'env' | 'config'> = {},
): ChildProcessWithoutNullStreams {
  const config = [...hostConfig(process.platform), ...namedHooksOff(dir), ...(options.config ?? [])].flatMap(
    (setting) => ['-c', setting],
  )
  const child = spawnInGroup('git', [...config, ...args], dir, {
    ...GIT_ENVIRONMENT,
    ...options.env,
  })
  // Git may exit before it has read its input; its exit status says why.
  child.stdin.on('error', () => {})
  return child
}

/** Ends git's whole process group, since a filter or an ssh that git started would keep the output open. */
function stopGit(child: ChildProcessWithoutNullStreams): void {
  try {
    if (child.pid !== undefined) process.kill(process.platform === 'win32' ? child.pid : -child.pid)
  } catch {
    // Git has just ended by itself.
  }
}

/** Why git failed: in its own words, if it said any. */
export function gitFailed(
  dir: string,
  verb: string | undefined,
  stderr: string,
  ending: string | number | null,
): Failure {
  const words = stderr.trim() || (typeof ending === 'string' ? `ended by ${ending}` : `exit status ${ending}`)
  return new Failure('git_failed', `git ${verb} failed in ${dir}: ${words}`)
}

export function gitNotStarted(dir: string, error: unknown): Failure {
  return fs.existsSync(dir)
    ? new Failure('git_failed', `git could not be started in ${dir}: ${messageOf(error)}`, { cause: error })
    : new Failure('folder_missing', `The folder ${dir} no longer exists.`, { cause: error })
}

export function runGit(dir: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { signal, cutAfterBytes } = options
  const limit = cutAfterBytes ?? DEFAULT_MAX_BYTES
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const child = startGit(dir, args, options)
    const stop = (): void => stopGit(child)
    const chunks: Buffer[] = []
    let bytes = 0
    let stderr = ''
    child.on('error', (error) => reject(gitNotStarted(dir, error)))
    signal?.addEventListener('abort', stop)
    child.stdout.on('data', (chunk: Buffer) => {
      if (bytes <= limit) chunks.push(chunk)
      bytes += chunk.length
      if (bytes > limit) stop()
    })
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR_BYTES)))
    if (options.onOutput) for (const stream of [child.stdout, child.stderr]) stream.on('data', options.onOutput)
    child.on('close', (code, killedBy) => {
      signal?.removeEventListener('abort', stop)
      const truncated = bytes > limit
      const stdout = Buffer.concat(chunks, Math.min(bytes, limit))
      if (signal?.aborted) reject(signal.reason)
      else if (truncated && cutAfterBytes !== undefined) resolve({ exitCode: 0, stdout, stderr, truncated })
      else if (truncated) reject(new Failure('too_large', `git ${args[0]} printed over ${limit} bytes in ${dir}.`))
      else if (
        code === 0 ||
        (code !== null && options.expect?.includes(code) && options.refusal?.test(stderr) !== false)
      )
        resolve({ exitCode: code, stdout, stderr, truncated })
      else reject(gitFailed(dir, args[0], stderr, killedBy ?? code))
    })
    child.stdin.end(typeof options.input === 'string' ? nameBytes(options.input) : options.input)
  })
}

/** Git's output as text, without its last line end. */
export async function gitText(dir: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(dir, args, options)).stdout.toString().replace(/\n$/, '')
}

/** The fields of git's `-z` output. */
export async function gitFields(dir: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return nameText((await runGit(dir, args, options)).stdout)
    .split('\0')
    .slice(0, -1)
}
