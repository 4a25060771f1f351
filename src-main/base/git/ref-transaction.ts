import type { Repository } from './repository'

interface RefMove {
  /** In a checkout of that branch, HEAD is locked too, so nobody can switch away meanwhile. */
  dir: string
  ref: string
  from: string | null
  to: string
}

export interface PreparedMove {
  commit(): Promise<void>
  abort(): Promise<void>
}

/** Locks `ref`, provided it is still at `from`. If the host dies, git sees its input end and unlocks. */
export async function prepareMove({ gits }: Repository, { dir, ref, from, to }: RefMove): Promise<PreparedMove> {
  const command = { dir, args: ['update-ref', '-m', 'swarmdeck: land', '--stdin'], config: ['core.fsync=all'] }
  const request = `start\n${from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`}\nprepare\n`
  const { git } = await gits.ask(command, request, 'prepare: ok')
  let isCommitted = false
  return {
    async commit() {
      await git.ask('commit\n', 'commit: ok')
      isCommitted = true
      gits.keep(command, git)
    },
    async abort() {
      if (!isCommitted) await git.end()
    },
  }
}
