import fs from 'node:fs'
import path from 'node:path'

/**
 * Makes `link` stand for one of the user's files or folders. On Windows a symbolic link needs Developer Mode, so a
 * folder gets a junction and a file a hard link, or on another drive a copy.
 */
export function linkTo(target: string, link: string, system = process.platform): void {
  if (system !== 'win32') return fs.symlinkSync(target, link)
  const stats = fs.statSync(target, { throwIfNoEntry: false })
  if (!stats) return
  if (stats.isDirectory()) fs.symlinkSync(target, link, 'junction')
  else if (stats.dev === fs.statSync(path.dirname(link)).dev) fs.linkSync(fs.realpathSync.native(target), link)
  else fs.copyFileSync(target, link)
}
