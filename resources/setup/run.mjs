import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export function say(message) {
  console.error(`swarmdeck: ${message}`)
}

export function fail(message) {
  say(message)
  process.exit(1)
}

/** Runs a program at the project's root and says whether it succeeded. Its output goes to stderr unless `options` differ. */
export function succeeds(program, args, options = {}) {
  const shell = process.platform === 'win32' && program === 'npm'
  return spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2], shell, ...options }).status === 0
}

/** The command line that runs a program of one of our packages, on every platform. */
export function packageProgram(name, program = name) {
  const dir = path.join(root, 'node_modules', name)
  const { bin } = JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'))
  return [process.execPath, path.join(dir, typeof bin === 'string' ? bin : bin[program])]
}
