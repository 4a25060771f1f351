import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { promisify } from 'node:util'
import { electronFlags, findElectron } from '../../resources/setup/find.mjs'
import { root as project } from '../../resources/setup/run.mjs'
import { Client } from './client.mjs'

export const CLI = path.join(project, 'out/main/cli.js')
const FILES_PER_FOLDER = 100
export const run = promisify(execFile)

/** A scratch folder with a home and a state folder of its own, and all that was started in it. */
export class Rig {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-bench-')))
  env = { ...process.env, HOME: this.root, XDG_CONFIG_HOME: this.root, SWARMDECK_HOME: path.join(this.root, 'state') }
  #endings = []

  static async during(work) {
    const rig = new Rig()
    fs.writeFileSync(
      path.join(rig.root, '.gitconfig'),
      '[user]\nname = Bench\nemail = bench@swarmdeck.invalid\n[gc]\nauto = 0\n',
    )
    try {
      return await work(rig)
    } finally {
      for (const end of rig.#endings.toReversed()) await end()
      fs.rmSync(rig.root, { recursive: true, force: true, maxRetries: 5 })
    }
  }

  atEnd(end) {
    this.#endings.push(end)
  }

  git(dir, args, input) {
    const options = { cwd: dir, env: this.env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 30 }
    return execFileSync('git', args, options).trim()
  }

  /** A checked-out repository with `count` source files, a hundred to a folder, and the `extra` ones. */
  repo(name, count, extra = {}) {
    const dir = path.join(this.root, name)
    this.git(this.root, ['init', '--quiet', '--initial-branch=main', dir])
    const sources = Array.from({ length: count }, (_, n) => [
      sourceFile(n),
      `export const value${n} = ${n}\n`.repeat(20),
    ])
    this.git(dir, ['fast-import', '--quiet'], importedCommit('Begin', [...sources, ...Object.entries(extra)]))
    this.git(dir, ['reset', '--quiet', '--hard'])
    return dir
  }

  start(program, args) {
    const child = spawn(program, args, { env: this.env, stdio: ['ignore', 'pipe', 'ignore'] })
    const exited = once(child, 'exit')
    this.atEnd(async () => {
      child.kill()
      await exited
    })
    return child
  }

  /** The built product, as `swarmdeck serve` or with the host in Electron's main process and the window open. */
  async host(dir, surface = 'node', ...flags) {
    const profile = process.env.BENCH_PROFILE ? ['--cpu-prof', `--cpu-prof-dir=${process.env.BENCH_PROFILE}`] : []
    const child =
      surface === 'node'
        ? this.start(process.execPath, [...profile, CLI, 'serve', '--port', '0', '--workspace', dir, ...flags])
        : this.start(findElectron(project), electronArguments(dir))
    await once(child.stdout, 'data')
    return this.attach(dir)
  }

  /** The command line and agents of a host that is starting. */
  async attach(dir) {
    const cli = async (...args) => {
      const options = { env: this.env, maxBuffer: 1 << 28 }
      return JSON.parse((await run(process.execPath, [CLI, ...args, '--json', '--workspace', dir], options)).stdout)
    }
    let address
    while (!(address = await cli('link').catch(() => undefined))) await pause(100)
    const agents = async (count, prefix = 'a') => {
      const clients = []
      for (const credential of await cli('agent', 'add', ...Array.from({ length: count }, (_, n) => `${prefix}${n}`)))
        clients.push(await new Client(address.mcp_url, credential).connect())
      this.atEnd(() => clients.forEach((client) => client.close()))
      return clients
    }
    return { pid: address.pid, cli, agents }
  }
}

export function electronArguments(dir) {
  return [project, ...electronFlags(), '--disable-gpu', `--workspace=${dir}`]
}

export function sourceFile(n) {
  return `src/m${Math.floor(n / FILES_PER_FOLDER)}/f${n}.ts`
}

/** The two files that are one agent's own, spread over the folders of a repository with `count` files. */
export function ownFiles(agent, count) {
  const folder = path.posix.dirname(sourceFile((agent * FILES_PER_FOLDER) % count))
  return [`${folder}/agent${agent}.ts`, `${folder}/agent${agent}.test.ts`]
}

/** One commit on `main`, in the form that `git fast-import` reads. */
export function importedCommit(message, files, from) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`
  const changes = files.map(([file, content]) => `M 100644 inline ${file}\n${data(content)}`).join('')
  const committer = `committer Bench <bench@swarmdeck.invalid> ${Math.floor(Date.now() / 1000)} +0000`
  return `commit refs/heads/main\n${committer}\n${data(message)}${from ? `from ${from}\n` : ''}${changes}\n`
}

/** Throws unless every acknowledged land is on the branch exactly once, and nothing else is. */
export function verifyLands(rig, dir, changesets) {
  const format = '--format=%(trailers:key=Swarmdeck-Changeset,valueonly)'
  const onBranch = rig.git(dir, ['log', format, 'main']).split('\n').filter(Boolean)
  const unique = new Set(onBranch)
  if (onBranch.length !== changesets.length || !changesets.every((id) => unique.has(id)))
    throw new Error(`${changesets.length} lands were acknowledged, and the branch has ${onBranch.length}.`)
  if (!dir.endsWith('.git') && rig.git(dir, ['status', '--porcelain'])) throw new Error('The checkout is not clean.')
}

/** Read from /proc, so on Linux alone. */
export function usageOf(pid) {
  const ticks = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number)
  const peak = /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]
  return { cpuMs: (ticks[11] + ticks[12]) * 10, childrenMs: (ticks[13] + ticks[14]) * 10, peakMb: Number(peak) / 1024 }
}

/** Resolves when a process has had no busy child and has done next to nothing for `ms`. */
export async function quiet(pid, ms = 400) {
  const childrenOf = (parent) => fs.readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8').match(/\d+/g) ?? []
  const used = (one) => {
    try {
      const { cpuMs, childrenMs } = usageOf(one)
      return childrenOf(one).reduce((sum, child) => sum + used(child), cpuMs + childrenMs)
    } catch {
      // It has just ended, and its time is its parent's now.
      return 0
    }
  }
  for (let before = -Infinity; Math.abs(used(pid) - before) > ms / 20; await pause(ms)) before = used(pid)
}
