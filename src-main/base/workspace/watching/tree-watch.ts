import fs from 'node:fs'
import path from 'node:path'

/** Git's own stores are large and busy, and their changes tell nothing about a project's state. */
export const GIT_STORE = /(^|\/)\.git\/((modules|worktrees)\/.+\/)?(objects|lfs|logs)(\/|$)/
/** Installed packages and caches, which count as ignored even where no rule says so. */
export const INSTALLED = /(^|\/)(node_modules|\.venv|__pycache__)(\/|$)/

/** What a watch on a folder and all below it reports to. Paths are relative to that folder, with `/`. */
export interface TreeListener {
  /** From now on no change is missed. */
  begun(): void
  changed(file: string): void
  /** Changes have been missed, so the watch must begin again. */
  lost(): void
  failed(error: unknown): void
}

export interface TreeWatch {
  close(): Promise<void>
}

/** macOS and Windows watch a whole tree with one handle, however many folders it has. */
export function watchWholeTree(dir: string, listener: TreeListener): TreeWatch {
  const handle = fs.watch(dir, { recursive: true, persistent: false }, (_, name) => {
    const file = name?.split(path.sep).join('/') ?? ''
    if (!GIT_STORE.test(file) && !INSTALLED.test(file)) listener.changed(file)
  })
  handle.on('error', () => listener.lost())
  queueMicrotask(() => listener.begun())
  return { close: async () => handle.close() }
}
