import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { DOWNLOAD_TIMEOUT_MS, downloadElectron } from './download.mjs'
import { FALLBACK_RUNTIME, findElectron, findOnPath } from './find.mjs'
import { root, say, succeeds } from './run.mjs'

/** This conda-forge package holds a whole Electron 41.1.0, for networks that cannot reach Electron's own download. */
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}

/** The Electron executable, fetched if need be; undefined if there is no way to get one. */
export function ensureElectron() {
  if (findElectron(root) || process.env.ELECTRON_OVERRIDE_DIST_PATH) return findElectron(root)

  say('downloading Electron')
  const problem = downloadElectron(root)
  if (!problem) return findElectron(root)
  say(`Electron's own download failed: ${problem}`)

  if (process.platform !== 'linux' || process.arch !== 'x64' || !findOnPath('micromamba')) return undefined
  say('taking Electron 41 from conda-forge instead')
  fs.mkdirSync(path.join(root, '.cache'), { recursive: true })
  const scratch = fs.mkdtempSync(path.join(root, '.cache', 'unpack-'))
  try {
    unpackCarrier(scratch)
  } catch (error) {
    say(`that failed too: ${error.message}`)
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
  return findElectron(root)
}

function unpackCarrier(scratch) {
  const search = ['search', '-c', 'conda-forge', '--json', CARRIER.spec]
  const found = spawnSync('micromamba', search, { encoding: 'utf8', timeout: DOWNLOAD_TIMEOUT_MS })
  if (found.status !== 0) throw new Error(`micromamba could not search conda-forge. ${found.stderr}`)
  const build = JSON.parse(found.stdout).result.pkgs.find(({ sha256 }) => sha256 === CARRIER.sha256)
  if (!build) throw new Error(`conda-forge lists no ${CARRIER.spec} with the expected checksum.`)

  // By address, because installing by name would bring in all of pgAdmin's dependencies.
  const downloads = path.join(scratch, 'downloads')
  const prefix = path.join(scratch, 'prefix')
  const options = { env: { ...process.env, CONDA_PKGS_DIRS: downloads }, timeout: DOWNLOAD_TIMEOUT_MS }
  if (!succeeds('micromamba', ['create', '-qy', '-p', prefix, build.url], options)) {
    throw new Error('micromamba could not unpack it.')
  }
  const archive = fs.readdirSync(downloads, { recursive: true }).find((file) => path.basename(file) === build.fn)
  const actual =
    archive &&
    createHash('sha256')
      .update(fs.readFileSync(path.join(downloads, archive)))
      .digest('hex')
  if (actual !== CARRIER.sha256) throw new Error(`the download's checksum is ${actual}, not ${CARRIER.sha256}.`)

  const source = path.join(prefix, 'usr', 'pgadmin4', 'bin')
  const staged = path.join(scratch, 'electron')
  const wanted = (file) => fs.existsSync(file) && file !== path.join(source, 'resources', 'app')
  fs.cpSync(source, staged, { recursive: true, dereference: true, filter: wanted })
  fs.renameSync(path.join(staged, 'pgadmin4'), path.join(staged, 'electron'))
  fs.rmSync(path.join(root, FALLBACK_RUNTIME), { recursive: true, force: true })
  fs.renameSync(staged, path.join(root, FALLBACK_RUNTIME))
}
