// npm runs this before it packs, and in its clone of a git URL.
import fs from 'node:fs'
import path from 'node:path'
import { ensureBuilt, ensureDependencies } from './project.mjs'
import { root } from './run.mjs'

/**
 * With --global, npm prepares its clone globally too. That leaves a link to the clone where the package is about to be
 * unpacked, and the clone is then deleted. It also empties that place, so no dependency may be there yet:
 * `bundleDependencies` in package.json makes npm unpack this package before them.
 */
function unlinkClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: isClone } = process.env
  if (!isClone || !prefix || !name) return
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name)
  if (!fs.existsSync(place) || fs.realpathSync(place) !== fs.realpathSync(root)) return
  fs.unlinkSync(place)
  fs.mkdirSync(place)
}

// npm fetches no build tools for a global install, or to pack a fresh checkout.
if (!fs.existsSync(path.join(root, 'node_modules', 'electron-vite'))) ensureDependencies()
ensureBuilt()
unlinkClone()
