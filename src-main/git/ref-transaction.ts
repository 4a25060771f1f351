import { Failure } from '@shared/failure'
import { gitNotStarted, startGit } from './run'

export interface PreparedMove {
  commit(): Promise<void>
  abort(): Promise<void>
}

/**
 * Locks `ref`, provided it is still at `from`. Run in a checkout of that branch, it locks HEAD too, so nobody can
 * switch away meanwhile. If the host dies, git sees its input end and unlocks.
 */
export async function prepareMove(dir: string, ref: string, from: string | null, to: string): Promise<PreparedMove> {
  const child = startGit(dir, ['update-ref', '-m', 'swarmdeck: land', '--stdin'], { config: ['core.fsync=all'] })
  let words = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (words += text))
  const ended = new Promise<Failure | undefined>((resolve) => {
    child.on('error', (error) => resolve(gitNotStarted(dir, error)))
    child.on('close', (code) =>
      resolve(code === 0 ? undefined : new Failure('git_failed', `git could not move ${ref}: ${words.trim()}`)),
    )
  })
  const prepared = new Promise<undefined>((resolve) => {
    let said = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if ((said += text).includes('prepare: ok')) resolve(undefined)
    })
  })
  child.stdin.write(`start\n${from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`}\nprepare\n`)
  const refusal = await Promise.race([prepared, ended])
  if (refusal) throw refusal

  return {
    async commit() {
      child.stdin.end('commit\n')
      const failure = await ended
      if (failure) throw failure
    },
    async abort() {
      if (!child.stdin.writableEnded) child.stdin.end('abort\n')
      await ended
    },
  }
}
