import { Failure } from '@shared/failure'
import { type Entry, MODE } from './entries'
import type { Repository } from './repository'

const OBSTACLES: Record<string, string> = { [MODE.link]: 'a symbolic link', [MODE.submodule]: 'a submodule' }

/** The entry at `path` in a commit. Refuses a path that leads through anything but folders, naming it as `shownAs`. */
export async function entryIn(
  { objects }: Repository,
  commit: string | null,
  path: string,
  shownAs: string,
): Promise<Entry | undefined> {
  const names = path.split('/')
  const trail = await objects.trail(commit, path)
  const last = trail.at(-1)
  if (trail.length === names.length) return last
  if (!last || last.mode === MODE.folder) return undefined
  const obstacle = JSON.stringify(names.slice(0, trail.length).join('/'))
  const message = `The path ${JSON.stringify(shownAs)} leads through ${obstacle}, which is ${OBSTACLES[last.mode] ?? 'a file'}.`
  throw new Failure('bad_path', message)
}
