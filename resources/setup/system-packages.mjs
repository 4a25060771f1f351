import { spawnSync } from 'node:child_process'
import { findChromium, findOnPath, findPostgres } from './find.mjs'
import { say, succeeds } from './run.mjs'

const ELECTRON_LIBRARIES = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
  'libXss.so.1': 'libxss1',
}

function unlessOnPath(program, ...packages) {
  return findOnPath(program) ? [] : packages
}

/** Each gives the Debian packages that this machine lacks for one purpose. */
export const missingFor = {
  window: () => {
    const known = spawnSync(findOnPath('ldconfig') ?? '/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout
    if (!known) return []
    return Object.entries(ELECTRON_LIBRARIES).flatMap(([library, name]) => (known.includes(library) ? [] : [name]))
  },
  virtualDisplay: () => [...unlessOnPath('xvfb-run', 'xvfb', 'fonts-dejavu-core'), ...unlessOnPath('xauth', 'xauth')],
  machines: () => [...(findPostgres() ? [] : ['postgresql']), ...unlessOnPath('git-lfs', 'git-lfs')],
  repositories: () => [...unlessOnPath('git-crypt', 'git-crypt'), ...unlessOnPath('python3', 'python3')],
  browser: () => (findChromium() ? [] : ['chromium']),
}

export function canUseApt() {
  return process.getuid?.() === 0 && findOnPath('apt-get') !== undefined
}

/** Installs them as root; tells anyone else the one command to run. Returns whether they are there now. */
export function ensureSystemPackages(...purposes) {
  if (process.platform !== 'linux') return true
  const packages = purposes.flatMap((missing) => missing())
  if (packages.length === 0) return true

  const install = ['install', '-y', '--no-install-recommends', ...packages]
  if (canUseApt()) {
    say(`installing ${packages.join(' ')}`)
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    succeeds('apt-get', ['update', '-qq'], { env })
    if (succeeds('apt-get', [...install, '-qq'], { env })) return true
  }
  say(`some system packages are missing. On Debian or Ubuntu:\n\n  sudo apt-get ${install.join(' ')}\n`)
  return false
}
