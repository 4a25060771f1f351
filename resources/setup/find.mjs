// Shared by the set-up scripts, the command line and the tests, so it needs nothing but Node.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

/** Where the runtime from conda-forge is kept, below the project's root. */
export const FALLBACK_RUNTIME = path.join('.cache', 'electron')

/**
 * The folder of the package `electron`: below the root in a checkout, and perhaps beside it in an installation.
 * @param {string} root
 * @returns {string}
 */
export function electronPackage(root) {
  try {
    return path.dirname(createRequire(path.join(root, 'package.json')).resolve('electron/package.json'))
  } catch {
    return path.join(root, 'node_modules', 'electron')
  }
}

/**
 * The Electron executable, if one is installed. Never downloads.
 * @param {string} root
 * @returns {string | undefined}
 */
export function findElectron(root) {
  const official = electronPackage(root)
  const pathFile = path.join(official, 'path.txt')
  const name = fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron'
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const folders = override ? [override] : [path.join(official, 'dist'), path.join(root, FALLBACK_RUNTIME)]
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file))
}

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export function electronFlags() {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : []
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY) || Boolean(process.env.WAYLAND_DISPLAY)
}

/**
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file))
}

export function findChromium() {
  const installed = [
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ]
  return (
    process.env.SWARMDECK_CHROMIUM ??
    findOnPath('chromium', 'chromium-browser', 'google-chrome') ??
    installed.find((file) => fs.existsSync(file))
  )
}

/** Where the tests' Gitea from conda-forge is kept, below the project's root. */
export const GITEA_PREFIX = path.join('.cache', 'gitea')

/**
 * @param {string} root
 * @returns {string | undefined}
 */
export function findGitea(root) {
  const own = path.join(root, GITEA_PREFIX, 'bin', 'gitea')
  return fs.existsSync(own) ? own : findOnPath('gitea')
}

/** The folder of PostgreSQL's server programs. Debian keeps them off the PATH. */
export function findPostgres() {
  const onPath = findOnPath('pg_ctl')
  if (onPath) return path.dirname(fs.realpathSync(onPath))
  const home = '/usr/lib/postgresql'
  const versions = fs.existsSync(home) ? fs.readdirSync(home).toSorted((a, b) => b - a) : []
  return versions
    .map((version) => path.join(home, version, 'bin'))
    .find((bin) => fs.existsSync(path.join(bin, 'pg_ctl')))
}
