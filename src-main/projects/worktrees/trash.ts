import fs from 'node:fs'
import path from 'node:path'
import { newId } from '@shared/ids'
import { Upkeep } from '../../base/async/upkeep'
import { namesIn, statIfPresent } from '../../base/git/files'
import type { Log } from '../../base/process/log'

/** Takes folders away at once, and deletes them in the background. The next host deletes what this one leaves. */
export class Trash {
  readonly #emptying: Upkeep

  constructor(
    private readonly dir: string,
    log: Log,
  ) {
    this.#emptying = new Upkeep(log, `${dir} could not be emptied.`, async (closing) => {
      const deletions = namesIn(dir).map((name) => deleteFolder(path.join(dir, name), closing))
      for (const outcome of await Promise.allSettled(deletions)) if (outcome.status === 'rejected') throw outcome.reason
    })
  }

  async take(folder: string): Promise<void> {
    if (!statIfPresent(folder)) return
    try {
      fs.mkdirSync(this.dir, { recursive: true })
      await fs.promises.rename(folder, path.join(this.dir, newId('old')))
    } catch {
      // The disk is full, or Windows refuses because a program has a file open.
      await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 })
    }
    this.empty()
  }

  empty(): void {
    void this.#emptying.run()
  }

  close(): Promise<void> {
    return this.#emptying.close()
  }
}

/** A folder at a time, so that the host's other work on files is not held up, and a shutdown does not wait. */
async function deleteFolder(folder: string, closing: AbortSignal): Promise<void> {
  if (closing.aborted) return
  if (statIfPresent(folder)?.isDirectory()) {
    // Go's module cache, for one, has folders that nobody may write to.
    await fs.promises.chmod(folder, 0o700)
    for (const entry of await fs.promises.readdir(folder, { withFileTypes: true }))
      if (entry.isDirectory()) await deleteFolder(path.join(folder, entry.name), closing)
  }
  if (!closing.aborted) await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
