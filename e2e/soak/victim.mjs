import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { CLI } from '../bench/rig.mjs'

/** The built host, with a wrapper for git on its PATH, to be started and killed over and over. Linux only. */
export class Victim {
  #rig
  #workspace
  #dir
  #child
  /** Resolves, with the signal or exit status, when the present host has gone. */
  exited

  constructor(rig, workspace) {
    this.#rig = rig
    this.#workspace = workspace
    this.#dir = path.join(rig.root, 'victim')
    fs.mkdirSync(this.#dir)
    fs.copyFileSync(new URL('git-wrapper.sh', import.meta.url), path.join(this.#dir, 'git'))
    fs.chmodSync(path.join(this.#dir, 'git'), 0o755)
    fs.writeFileSync(path.join(this.#dir, 'steps'), '')
    rig.atEnd(() => this.killAll())
  }

  /** `trap` is a step with "before" or "after" in front. Resolves to the host's address, unless it dies first. */
  async start(trap = '') {
    const { env } = this.#rig
    const git = execFileSync('sh', ['-c', 'command -v git'], { env, encoding: 'utf8' }).trim()
    fs.writeFileSync(path.join(this.#dir, 'trap'), `${trap}\n`)
    this.#child = spawn(process.execPath, [CLI, 'serve', '--trust', '--json', '--workspace', this.#workspace], {
      env: { ...env, PATH: `${this.#dir}:${env.PATH}`, SOAK_DIR: this.#dir, SOAK_GIT: git },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    fs.writeFileSync(path.join(this.#dir, 'host'), `${this.#child.pid}\n`)
    this.exited = once(this.#child, 'exit').then(([code, signal]) => signal ?? code)
    const ready = once(this.#child.stdout, 'data').then(([line]) => JSON.parse(line))
    return Promise.race([ready, this.exited.then(() => undefined)])
  }

  /** Every kind of git command that a host has run so far, as "place verb option". */
  steps() {
    return [...new Set(fs.readFileSync(path.join(this.#dir, 'steps'), 'utf8').split('\n').filter(Boolean))].toSorted()
  }

  end(signal) {
    this.#child.kill(signal)
    return this.exited
  }

  /** The hosts and all that they started, known by their environment. */
  processes() {
    return fs.readdirSync('/proc').flatMap((pid) => {
      try {
        const isOurs = /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/environ`).includes(`SOAK_DIR=${this.#dir}\0`)
        return isOurs ? [Number(pid)] : []
      } catch {
        return []
      }
    })
  }

  /** As a power cut would: nothing gets to clean up. */
  killAll() {
    for (let left = this.processes(); left.length > 0; left = this.processes()) {
      for (const pid of left) {
        try {
          process.kill(pid, 'SIGKILL')
        } catch {
          // It has just ended by itself.
        }
      }
    }
  }
}
