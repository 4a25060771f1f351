// Shared by the set-up scripts and the command line, so it needs nothing but Node.
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { electronPackage } from './find.mjs'

export const DOWNLOAD_TIMEOUT_MS = 10 * 60_000

/**
 * Runs Electron's own installer. Returns why it failed, if it did.
 * @param {string} root
 * @returns {string | undefined}
 */
export function downloadElectron(root) {
  const installer = path.join(electronPackage(root), 'install.js')
  const run = spawnSync(process.execPath, [installer], { encoding: 'utf8', timeout: DOWNLOAD_TIMEOUT_MS })
  return run.status === 0
    ? undefined
    : (/^\w*Error.*/m.exec(run.stderr)?.[0] ?? run.error?.message ?? 'no reason given')
}
