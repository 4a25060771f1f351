// Builds this system's desktop package into dist/. With --dir, only the unpacked app.
import fs from 'node:fs'
import path from 'node:path'
import { electronPackage } from '../setup/find.mjs'
import { ensureBuilt, ensureDependencies } from '../setup/project.mjs'
import { fail, packageProgram, root, succeeds } from '../setup/run.mjs'
import { ensureElectron } from '../setup/runtime.mjs'

ensureDependencies()
ensureBuilt()
const electron = ensureElectron() ?? fail('no Electron runtime could be installed.')

// electron-builder fetches the official runtime itself. Any other is handed to it.
const runtime = path.dirname(electron)
const version = () => fs.readFileSync(path.join(runtime, 'version'), 'utf8').trim().replace(/^v/, '')
const handed = runtime.startsWith(electronPackage(root))
  ? []
  : [`-c.electronDist=${runtime}`, `-c.electronVersion=${version()}`]

const [node, ...builder] = packageProgram('electron-builder')
const config = ['--config', 'resources/packaging/electron-builder.yml', '--publish', 'never']
if (!succeeds(node, [...builder, ...config, ...handed, ...process.argv.slice(2)])) fail('packaging failed.')
