import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { root as project } from '../../resources/setup/run.mjs'

export const CLI = path.join(project, 'out/main/cli.js')
const TIMEOUT_MS = 90_000

/** A repository, and an environment that holds nothing of the user's: no login, no key, no settings. */
export class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-clients-')))
  workspace = path.join(this.root, 'My Projects (old)', 'shop')

  constructor(packages) {
    const folders = [path.join(packages, 'node_modules/.bin'), path.dirname(process.execPath), '/usr/bin', '/bin']
    this.env = {
      HOME: path.join(this.root, 'home'),
      SWARMDECK_HOME: path.join(this.root, 'state'),
      PATH: folders.join(path.delimiter),
      NO_COLOR: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
    }
    this.write(path.join(this.env.HOME, '.gitconfig'), '[user]\nname = Check\nemail = check@swarmdeck.invalid\n')
    this.write('README.md', '# Shop\n')
    this.run(['git', 'init', '--quiet'])
    this.commit()
  }

  write(name, content, mode) {
    const file = path.resolve(this.workspace, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content, { mode })
  }

  commit() {
    this.run(['sh', '-c', 'git add --all && git commit --quiet --allow-empty --message Change'])
  }

  run([program, ...args]) {
    const options = { cwd: this.workspace, env: this.env, encoding: 'utf8', stdio: 'pipe', timeout: TIMEOUT_MS }
    return execFileSync(program, args, options)
  }

  cli(...args) {
    return JSON.parse(this.run([process.execPath, CLI, ...args, '--json']))
  }

  start([program, ...args], { cwd = this.workspace, env = this.env, timeout = TIMEOUT_MS } = {}) {
    return spawn(program, args, { cwd, env, timeout })
  }

  /** Resolves with its exit status and all that it printed. */
  async output(command, place) {
    const child = this.start(command, place)
    let text = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (text += chunk))
    child.stdin.end()
    const [status] = await once(child, 'close')
    return { status, text }
  }

  /** Speaks lines of JSON with a program, until `hear` returns something. */
  async converse(command, place, first, hear) {
    const child = this.start(command, place)
    const exited = once(child, 'exit')
    const send = (message) => void child.stdin.write(`${JSON.stringify(message)}\n`)
    let errors = ''
    child.stderr.on('data', (chunk) => (errors += chunk))
    child.stdin.on('error', () => {})
    send(first)
    try {
      for await (const line of createInterface(child.stdout)) {
        const heard = await hear(JSON.parse(line), send)
        if (heard !== undefined) return heard
      }
      throw new Error(`${command[0]} ended without an answer: ${errors}`)
    } finally {
      child.kill()
      await exited
    }
  }
}
