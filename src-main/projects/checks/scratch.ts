import fs from 'node:fs'
import path from 'node:path'
import { foldersAbove, isWithin } from '@shared/paths'
import { Signal } from '@shared/signal'
import { z } from 'zod'
import type { Call } from '../../base/calls/call'
import { readStateFile, statIfPresent } from '../../base/git/files'
import { gitDirOf } from '../../base/git/repository'
import { addEmptyWorktree, overwriteWorktree, untrackedEntries } from '../../base/git/worktree'
import type { Program, ProgramResult } from '../../base/process/program'
import type { ProjectSettings } from '../../base/workspace/settings'
import { pathIn } from '../../coordination/targets'
import { copyInto } from '../worktrees/copies/copy'
import { sourcesIn } from '../worktrees/copies/sources'
import { leasePorts, worktreeEnvironment } from '../worktrees/ports'
import { driftSince } from '../worktrees/set-up/provided'
import type { Layout, Placed } from './layout'

const SETUP_TIMEOUT_MS = 30 * 60_000
// This note lies in the worktree's own git folder, and so goes when the worktree does.
const SETUP_NOTE = 'swarmdeck-setup.json'

const setupNoteSchema = z.object({ stamp: z.string(), commit: z.string().optional(), made: z.array(z.string()) })
type SetupNote = z.infer<typeof setupNoteSchema>

/** A folder laid out like the workspace, with a worktree for each project. It outlasts the host, and so does its set-up. */
export class Scratch {
  /** The commit of each worktree in which no check has run since it was written. */
  readonly #untouched = new Map<string, string>()
  #port: number | undefined

  constructor(readonly root: string) {}

  /** Where the set-up and the checks of a project run, and what they are told. Call after `prepare`. */
  placeOf(placed: Placed): Pick<Program, 'cwd' | 'env'> {
    return { cwd: this.dirOf(placed), env: worktreeEnvironment(placed.project.dir, this.#port) }
  }

  dirOf({ project }: Placed): string {
    return path.join(this.root, project.path)
  }

  /** Makes it ready for a check in `own`. Answers with the result of a set-up command that failed. */
  async prepare(
    layout: Layout,
    own: Placed,
    settings: ProjectSettings['worktree'],
    call: Call,
  ): Promise<ProgramResult | undefined> {
    try {
      await this.#layOut(layout, call.signal)
    } catch {
      // A crash or an earlier check has damaged it. Any other cause shows again.
      call.signal.throwIfAborted()
      this.#untouched.clear()
      await fs.promises.rm(this.root, { recursive: true, force: true })
      await this.#layOut(layout, call.signal)
    }
    const dir = this.dirOf(own)
    this.#untouched.delete(dir)
    this.#port = await leasePorts(this.root)
    const { setup: command, copy } = settings
    const sources = await sourcesIn(own.project.dir, copy)
    const stamp = JSON.stringify([command, sources, this.#port])
    const note = readNote(dir)
    // Without a new set-up, a changeset that adds a dependency could never pass.
    if (note?.stamp === stamp && !(await driftSince(own.project, command, note.commit, own.commit)).needsSetUp)
      return undefined

    fs.rmSync(noteFile(dir), { force: true })
    const beside = layout.map((placed) => ({ from: placed.project.dir, to: this.dirOf(placed) }))
    await copyInto({ from: own.project.dir, to: dir }, sources, beside)
    const program = command && { command, ...this.placeOf(own), timeoutMs: SETUP_TIMEOUT_MS }
    const result = program && (await call.run(own.project.name, program))
    if (result && (result.exitCode !== 0 || result.error)) return result
    fs.writeFileSync(noteFile(dir), JSON.stringify({ stamp, commit: own.commit, made: await untrackedEntries(dir) }))
    if (result) await this.#write(own, layout, call.signal)
    return undefined
  }

  async #layOut(layout: Layout, signal: AbortSignal): Promise<void> {
    for (const placed of layout) {
      const dir = this.dirOf(placed)
      this.#removeLinksTo(placed)
      const isThere = statIfPresent(path.join(dir, '.git')) !== undefined
      if (isThere && this.#untouched.get(dir) === placed.commit) continue
      this.#untouched.delete(dir)
      if (!isThere) await addEmptyWorktree(placed.project.repository, dir, placed.commit)
      await this.#write(placed, layout, signal)
      this.#untouched.set(dir, placed.commit)
    }
  }

  /** A link in an outer project could lead to the user's own checkout, which would then be overwritten. */
  #removeLinksTo({ project }: Placed): void {
    for (const folder of [...foldersAbove(project.path), project.path].filter(Boolean)) {
      const file = path.join(this.root, folder)
      if (statIfPresent(file)?.isSymbolicLink()) fs.unlinkSync(file)
    }
  }

  #write(placed: Placed, layout: Layout, signal: AbortSignal): Promise<void> {
    const dir = this.dirOf(placed)
    const inner = layout
      .filter((other) => other !== placed && isWithin(other.project.path, placed.project.path))
      .map((other) => pathIn(placed.project, other.project.path))
    return overwriteWorktree(dir, placed.commit, [...inner, ...(readNote(dir)?.made ?? [])], signal)
  }
}

function noteFile(dir: string): string {
  return path.join(gitDirOf(dir), SETUP_NOTE)
}

function readNote(dir: string): SetupNote | undefined {
  const text = readStateFile(noteFile(dir))
  return text === undefined ? undefined : setupNoteSchema.parse(JSON.parse(text))
}

/** Lends scratch folders. The first free folder is lent, so a second folder is only made if checks run side by side. */
export class ScratchPool {
  readonly #made = new Map<string, Scratch>()
  readonly #lent = new Set<string>()
  readonly #returned = new Signal()

  /** `roots` names the folders that the settings allow at present. */
  constructor(private readonly roots: () => readonly string[]) {}

  async lend<T>(call: Call, work: (scratch: Scratch) => Promise<T>): Promise<T> {
    for (;;) {
      call.signal.throwIfAborted()
      const root = this.roots().find((one) => !this.#lent.has(one))
      if (root !== undefined) {
        const scratch = this.#made.get(root) ?? new Scratch(root)
        this.#made.set(root, scratch)
        this.#lent.add(root)
        return work(scratch).finally(() => {
          this.#lent.delete(root)
          this.#returned.emit()
        })
      }
      const waited = call.waitFor('another check to end')
      await this.#returned.next(call.signal)
      waited()
    }
  }
}
