import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { makeRepo, TEST_GIT_CONFIG, writeFiles } from './repo'

export { rows, TestRepo, writeFiles } from './repo'

/** Waits until `probe` gives something truthy, and returns that. */
export function eventually<T>(probe: () => T | Promise<T>) {
  return vi.waitUntil(probe, { timeout: 30_000, interval: 25 })
}

/** Writes a shell script for each name, and returns `folder`. */
export function writePrograms(folder: string, scripts: Record<string, string>) {
  fs.mkdirSync(folder, { recursive: true })
  for (const [name, script] of Object.entries(scripts))
    fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return folder
}

/** A scratch folder for this test, with the home, git config and state folder sealed inside it. */
export function sandbox() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-test-')))
  const home = path.join(root, 'home')
  writeFiles(home, { '.gitconfig': TEST_GIT_CONFIG })
  vi.stubEnv('HOME', home)
  vi.stubEnv('XDG_CONFIG_HOME', path.join(home, '.config'))
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1')
  vi.stubEnv('SWARMDECK_HOME', path.join(root, 'state'))
  vi.stubEnv('SWARMDECK_CHILD', undefined)
  vi.stubEnv('SWARMDECK_DATABASE_URL', undefined)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 })
  })

  return {
    root,
    home,
    /** A repository with one commit of `files`, or with no commit if there are none. */
    repo(name: string, files?: Record<string, string | Buffer>, branch = 'main') {
      return makeRepo(path.join(root, name), files, branch)
    },
  }
}
