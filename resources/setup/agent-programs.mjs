import fs from 'node:fs'
import path from 'node:path'
import { findOnPath } from './find.mjs'
import { fail, root, say, succeeds } from './run.mjs'
import { passesSealed } from './sealed.mjs'

const FOLDER = path.join(root, '.cache', 'agents')
const NODE_MAJOR = 22
const VERSIONS = JSON.parse(fs.readFileSync(new URL('agent-versions.json', import.meta.url), 'utf8'))

export const AGENT_PROGRAMS = Object.keys(VERSIONS)

/** A Node that is new enough for the agent programs: the running one, or else conda-forge's, inside the project. */
export function ensureAgentNode() {
  if (Number.parseInt(process.versions.node) >= NODE_MAJOR) return process.execPath
  const prefix = path.join(FOLDER, `node-${NODE_MAJOR}`)
  installOnce(prefix, () => {
    if (!findOnPath('micromamba'))
      fail(`the agent programs need Node ${NODE_MAJOR} or later. Install that, or micromamba.`)
    say(`installing Node ${NODE_MAJOR} from conda-forge, in ${prefix}`)
    const channel = ['--override-channels', '-c', 'conda-forge']
    return succeeds('micromamba', ['create', '-qy', '-p', prefix, ...channel, `nodejs=${NODE_MAJOR}`])
  })
  return path.join(prefix, 'bin', 'node')
}

/** Installs the tested version of an agent program from npm, and returns its executable. */
export function ensureAgentProgram(name, node) {
  return ensureProgram(name, VERSIONS[name], node)
}

/** Installs one version of a package inside the project, and returns its executable `name`. */
export function ensureProgram(name, { package: from, version }, node) {
  const prefix = path.join(FOLDER, `${name}-${version}`)
  installOnce(prefix, () => {
    say(`installing ${from} ${version}, in ${prefix}`)
    const manifest = { private: true, dependencies: { [from]: version } }
    fs.mkdirSync(prefix, { recursive: true })
    fs.writeFileSync(path.join(prefix, 'package.json'), JSON.stringify(manifest))
    const env = { ...process.env, PATH: [path.dirname(node), process.env.PATH].join(path.delimiter) }
    // The npm that started this script hands down its own options, such as --global.
    const here = ['--global=false', '--location=project', `--prefix=${prefix}`, '--dry-run=false']
    const install = ['install', ...here, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    return succeeds('npm', install, { cwd: prefix, env }) && postinstall(path.join(prefix, 'node_modules', from), node)
  })
  return path.join(prefix, 'node_modules', '.bin', name)
}

/** A package's install script puts the native program in place and may start it, so the script runs sealed too. */
function postinstall(folder, node) {
  const script = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')).scripts?.postinstall
  return !script || passesSealed(['sh', '-c', `cd "$0" && ${script}`, folder], { node }, {})
}

/** An installation that was interrupted has no mark, and so begins again. */
function installOnce(prefix, install) {
  const mark = path.join(prefix, '.installed')
  if (fs.existsSync(mark)) return
  fs.rmSync(prefix, { recursive: true, force: true })
  if (!install()) fail(`the installation in ${prefix} failed.`)
  fs.writeFileSync(mark, '')
}
