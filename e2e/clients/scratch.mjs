import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { root as project } from '../../resources/setup/run.mjs'

export const CLI = path.join(project, 'out/main/cli.js')
const TIMEOUT_MS = 90_000

/** A repository, and an environment that holds nothing of the user's: no login, no key, no settings. */
export class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-clients-')))
  workspace = path.join(this.root, 'My Projects (old)', 'shop')

  constructor(node) {
    const folders = [path.dirname(node), '/usr/bin', '/bin']
    this.env = {
      HOME: path.join(this.root, 'home'),
      SWARMDECK_HOME: path.join(this.root, 'state'),
      PATH: folders.join(path.delimiter),
      NO_COLOR: '1',
    }
    this.write(path.join(this.env.HOME, '.gitconfig'), '[user]\nname = Check\nemail = check@swarmdeck.invalid\n')
    this.write('README.md', '# Shop\n')
    this.run(['git', 'init', '--quiet'])
    this.run(['sh', '-c', 'git add --all && git commit --quiet --message Start'])
  }

  write(name, content) {
    const file = path.resolve(this.workspace, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content)
  }

  run([program, ...args]) {
    const options = { cwd: this.workspace, env: this.env, encoding: 'utf8', stdio: 'pipe', timeout: TIMEOUT_MS }
    return execFileSync(program, args, options)
  }

  cli(...args) {
    return JSON.parse(this.run([process.execPath, CLI, ...args, '--json']))
  }

  start([program, ...args], timeout = TIMEOUT_MS) {
    return spawn(program, args, { cwd: this.workspace, env: this.env, timeout })
  }

  /** Resolves with its exit status and all that it printed. */
  async output(command) {
    const child = this.start(command)
    let text = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (text += chunk))
    child.stdin.end()
    const [status] = await once(child, 'close')
    return { status, text }
  }
}
