import fs from 'node:fs'
import path from 'node:path'
import { newId } from '@shared/ids'
import { z } from 'zod'
import { Turns } from '../../../base/async/turns'
import { namesIn } from '../../../base/git/files'
import type { Log } from '../../../base/process/log'
import { isInside } from '../../../base/workspace/repository'
import { StateFile } from '../../../base/workspace/state-folder'
import type { Targets } from '../../../coordination/targets'
import type { Commands } from '../commands'
import type { Folders } from '../folders'
import { editsSince } from '../own-work'
import { installedIn, withProvided } from '../set-up/provided'
import { type Heads, type Tree, worktreeSchema } from '../worktree'

const spareSchema = worktreeSchema.pick({ path: true, trees: true, port: true, setup: true }).extend({
  folder: z.string(),
  /** The settings and copied files that it was made with. Missing unless it is whole and may be given to a task. */
  stamp: z.string().optional(),
})
/** A worktree that no agent has seen, so that all that differs in it came from `copy` and the set-up. */
export type Spare = Readonly<z.infer<typeof spareSchema>>

interface StockParts {
  log: Log
  targets: Targets
  folders: Folders
  commands: Commands
}

interface Limits {
  signal: AbortSignal
  timeoutMs?: number
}

/**
 * Makes, records and removes spares. Each has a small file, and no row: a restored backup must not bring back
 * the record of a spare in which an agent has worked since.
 */
export class Stock {
  /** By folder: those that nobody is making, moving or removing. */
  readonly #shelved = new Map<string, Spare>()
  readonly #removals = new Turns()
  readonly #dir: string

  /** `isTaken` tells the folders that became a session's just before a crash. */
  constructor(
    stateDir: string,
    private readonly parts: StockParts,
    isTaken: (folder: string) => boolean,
  ) {
    this.#dir = path.join(stateDir, 'spares')
    for (const name of namesIn(this.#dir)) {
      const spare = new StateFile(name, spareSchema).read(this.#dir)
      const isOurs = spare && name === nameOf(spare) && parts.folders.holds(spare.folder) && !isTaken(spare.folder)
      if (isOurs) this.#shelved.set(spare.folder, spare)
      else fs.rmSync(path.join(this.#dir, name), { force: true })
    }
  }

  all(): Spare[] {
    return [...this.#shelved.values()]
  }

  get(folder: string): Spare | undefined {
    return this.#shelved.get(folder)
  }

  holds(dir: string): boolean {
    return this.all().some(({ folder }) => isInside(folder, dir))
  }

  shelve(spare: Spare): Spare {
    this.#shelved.set(spare.folder, this.note(spare))
    return spare
  }

  /** Says what the next host finds, should this one end now. */
  note(spare: Spare): Spare {
    fs.mkdirSync(this.#dir, { recursive: true })
    new StateFile(nameOf(spare), spareSchema).write(this.#dir, spare)
    return spare
  }

  forget(spare: Spare): void {
    this.#shelved.delete(spare.folder)
    fs.rmSync(path.join(this.#dir, nameOf(spare)), { force: true })
  }

  /** Checks projects out at `heads` and sets them up. The caller shelves the spare, or discards it. */
  async make(heads: Heads, limits: Limits): Promise<Spare> {
    const { folders, commands } = this.parts
    let spare = this.note(folders.plan(newId('tree'), [...heads.keys()]))
    try {
      spare = { ...spare, ...(await folders.make(spare, { heads })) }
      if (commands.jobs('setup', spare).length === 0) return spare
      spare = this.note({ ...spare, setup: 'running' })
      const problem = await commands.run('setup', spare, limits)
      limits.signal.throwIfAborted()
      return { ...spare, trees: await this.#asSetUp(spare), setup: problem ? 'failed' : 'done' }
    } catch (error) {
      this.discard(spare)
      throw error
    }
  }

  /** Tears a spare down and removes it, in the background. What fails or is cut short, the next host does. */
  discard(spare: Spare): void {
    const { commands, folders, log } = this.parts
    this.#shelved.delete(spare.folder)
    const remove = async (): Promise<void> => {
      this.note({ ...spare, stamp: undefined })
      if (spare.setup) await commands.run('teardown', spare)
      if (commands.closing) return
      await folders.discard(spare)
      this.forget(spare)
    }
    this.#removals.run(spare.folder, remove).catch((error) => log.error(`${spare.folder} could not be removed.`, error))
  }

  close(): Promise<void> {
    return this.#removals.idle()
  }

  async #asSetUp(spare: Spare): Promise<Tree[]> {
    const trees: Tree[] = []
    for (const made of spare.trees) {
      const tree = { ...made, apart: [...made.apart, ...(await installedIn(made))] }
      const project = this.parts.targets.project(tree.project)
      trees.push(withProvided(tree, await editsSince(project, tree, tree.providedAt ?? null)))
    }
    return trees
  }
}

function nameOf({ folder }: Spare): string {
  return `${path.basename(folder)}.json`
}
