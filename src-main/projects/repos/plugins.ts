import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { codeOf } from '@shared/failure'

const PREFIX = 'meta-'
const PLUGIN_FOLDER = path.join('.meta', 'plugins')
// The PATH is full of folders that do not exist, and `.meta` is often the manifest.
const NO_FOLDER = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP'])

export interface Plugin {
  name: string
  path: string
  source: 'workspace' | 'home' | 'PATH'
}

/** The `meta-*` executables. If two share a name, the first in the search order is listed. None is run. */
export async function findPlugins(root: string): Promise<Plugin[]> {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder))
  const places: [Plugin['source'], string[]][] = [
    ['workspace', [path.join(root, PLUGIN_FOLDER)]],
    ['home', [path.join(os.homedir(), PLUGIN_FOLDER)]],
    ['PATH', onPath],
  ]
  const plugins = new Map<string, Plugin>()
  for (const [source, folders] of places)
    for (const folder of folders)
      for (const name of await namesIn(folder)) {
        const file = path.join(folder, name)
        if (name.startsWith(PREFIX) && !plugins.has(name) && isExecutable(file))
          plugins.set(name, { name, path: file, source })
      }
  return [...plugins.values()]
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await fs.promises.readdir(folder)).toSorted()
  } catch (error) {
    if (NO_FOLDER.has(codeOf(error) ?? '')) return []
    throw error
  }
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile() && (process.platform !== 'win32' || /\.(exe|cmd|bat)$/i.test(file))
  } catch {
    return false
  }
}
