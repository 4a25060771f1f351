import fs from 'node:fs'
import path from 'node:path'
import { fail, packageProgram, root, say, succeeds } from './run.mjs'

const BUILD_INPUTS = ['src-main', 'src-renderer', 'src-shared', 'resources', 'package.json', 'electron.vite.config.ts']
const BUILD_OUTPUTS = ['out/main/cli.js', 'out/preload/preload.cjs', 'out/renderer/index.html']

function readJson(name) {
  return JSON.parse(fs.readFileSync(path.join(root, name), 'utf8'))
}

function isInstalled() {
  if (!fs.existsSync(path.join(root, 'node_modules/.package-lock.json'))) return false
  const present = readJson('node_modules/.package-lock.json').packages
  const locked = readJson('package-lock.json').packages
  const { dependencies, devDependencies } = readJson('package.json')
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((key) => present[key]?.version === locked[key]?.version)
}

export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or later is needed; this is ${process.version}.`)
  if (isInstalled()) return
  if (fs.lstatSync(path.join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    say('node_modules is a link, so it is left alone, although it differs from package-lock.json')
    return
  }
  say('installing packages')
  // The npm that started this script hands down its own options, such as --global.
  const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false']
  if (!succeeds('npm', ['ci', ...here, '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']))
    fail('npm ci failed.')
}

function changedAt(name) {
  return fs.statSync(path.join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
}

function newestIn(name) {
  if (!fs.statSync(path.join(root, name)).isDirectory()) return changedAt(name)
  const below = fs.readdirSync(path.join(root, name), { recursive: true })
  return Math.max(changedAt(name), ...below.map((file) => changedAt(path.join(name, file))))
}

export function build() {
  say('building')
  const [node, ...program] = packageProgram('electron-vite')
  if (!succeeds(node, [...program, 'build', '--logLevel', 'warn'])) fail('the build failed.')
  // `npm link` marks it executable only once, and each build writes it anew.
  fs.chmodSync(path.join(root, 'out/main/cli.js'), 0o755)
}

export function ensureBuilt() {
  if (Math.max(...BUILD_INPUTS.map(newestIn)) > Math.min(...BUILD_OUTPUTS.map(changedAt))) build()
}
