import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import spawn from 'cross-spawn'

/** Runs a program to its end, and returns its stdout. Throws with its own words if it fails. */
export function output(program, args, options = {}) {
  const run = spawn.sync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28, ...options })
  assert.equal(run.status, 0, `${program} ${args.join(' ')} failed: ${run.error?.message ?? run.stderr}`)
  return run.stdout
}

/** An installed `swarmdeck` as a new user has it: outside the checkout, with an empty home and one repository. */
export class Installation {
  /** `install` is given a scratch folder, and returns the program. */
  constructor(t, install) {
    const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck install ')))
    const home = path.join(scratch, 'home')
    this.cwd = path.join(scratch, 'shop')
    this.env = { ...process.env, HOME: home, TMPDIR: scratch, SWARMDECK_HOME: path.join(scratch, 'state') }
    t.after(() => {
      if (this.program) spawn.sync(this.program, ['stop'], { cwd: this.cwd, env: this.env })
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
    })
    for (const folder of [home, this.cwd]) fs.mkdirSync(folder)
    this.git('init', '--quiet')
    this.program = install(scratch)
  }

  git(...args) {
    return output('git', args, { cwd: this.cwd, env: this.env })
  }

  run(...args) {
    return JSON.parse(output(this.program, [...args, '--json'], { cwd: this.cwd, env: this.env }))
  }

  /** Starts it, and resolves with the first line that it prints. */
  async start(args, stream, env = {}) {
    const child = spawn(this.program, args, { cwd: this.cwd, env: { ...this.env, ...env } })
    const ended = once(child, 'close').then(([code]) => code)
    const [line] = await Promise.race([
      once(createInterface(child[stream]), 'line'),
      ended.then((code) => [`exit ${code}`]),
    ])
    return { line, ended }
  }

  /** An agent lands a file through the stdio relay, which starts a host if none runs. */
  async landsThroughRelay(file) {
    const client = new Client({ name: 'install-check', version: '1' })
    await client.connect(
      new StdioClientTransport({ command: this.program, args: ['mcp'], cwd: this.cwd, env: this.env }),
    )
    try {
      const changes = [{ path: file, content: 'landed\n' }]
      const result = await client.callTool({ name: 'commit_and_land', arguments: { message: `Add ${file}`, changes } })
      assert.equal(result.structuredContent?.status, 'landed', JSON.stringify(result.content))
      assert.equal(this.git('show', `HEAD:${file}`), 'landed\n')
    } finally {
      await client.close()
    }
  }
}
