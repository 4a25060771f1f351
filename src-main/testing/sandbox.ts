import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished, vi } from 'vitest'

/** Twenty numbered rows, some replaced: `rows({ 3: 'changed' })`. */
export function rows(replaced: Record<number, string> = {}) {
  let text = ''
  for (let row = 1; row <= 20; row++) text += `${replaced[row] ?? `row ${row}`}\n`
  return text
}

export function writeFiles(dir: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content)
  }
}

/** Waits until `probe` gives something truthy, and returns that. */
export function eventually<T>(probe: () => T | Promise<T>) {
  return vi.waitUntil(probe, { timeout: 30_000, interval: 25 })
}

export class TestRepo {
  constructor(readonly dir: string) {}

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.dir, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 }).trimEnd()
  }

  write(files: Record<string, string | Buffer>) {
    writeFiles(this.dir, files)
  }

  read(file: string) {
    return fs.readFileSync(path.join(this.dir, file), 'utf8')
  }

  /** A file's exact content in a commit. */
  show(file: string, rev = 'HEAD') {
    return execFileSync('git', ['cat-file', 'blob', `${rev}:${file}`], { cwd: this.dir, encoding: 'utf8' })
  }

  head(rev = 'HEAD') {
    return this.git('rev-parse', rev)
  }

  commit(files: Record<string, string | Buffer>, message = 'Edit by hand') {
    this.write(files)
    this.git('add', '--all')
    this.git('commit', '--quiet', '--allow-empty', '--message', message)
    return this.head()
  }
}

/** A scratch folder for this test, with the home, git config and state folder sealed inside it. */
export function sandbox() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-test-')))
  const home = path.join(root, 'home')
  writeFiles(home, { '.gitconfig': '[user]\n\tname = Test Operator\n\temail = operator@swarmdeck.invalid\n' })
  vi.stubEnv('HOME', home)
  vi.stubEnv('XDG_CONFIG_HOME', path.join(home, '.config'))
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1')
  vi.stubEnv('SWARMDECK_HOME', path.join(root, 'state'))
  vi.stubEnv('SWARMDECK_CHILD', undefined)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 })
  })

  return {
    root,
    home,
    /** A repository with one commit of `files`, or with no commit if there are none. */
    repo(name: string, files?: Record<string, string | Buffer>, branch = 'main') {
      const repo = new TestRepo(path.join(root, name))
      fs.mkdirSync(repo.dir, { recursive: true })
      repo.git('init', '--quiet', '--initial-branch', branch)
      if (files) repo.commit(files, 'Begin')
      return repo
    },
  }
}
