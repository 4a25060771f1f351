import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

export const TEST_GIT_CONFIG = '[user]\n\tname = Test Operator\n\temail = operator@swarmdeck.invalid\n'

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
    commitFiles(this, files, message)
    return this.head()
  }
}

function commitFiles(repo: TestRepo, files: Record<string, string | Buffer>, message: string) {
  repo.write(files)
  repo.git('add', '--all')
  repo.git('-c', 'maintenance.auto=false', 'commit', '--quiet', '--allow-empty', '--message', message)
}

/** A repository with one commit of `files`, or with no commit if there are none. */
export function makeRepo(dir: string, files?: Record<string, string | Buffer>, branch = 'main') {
  const repo = new TestRepo(dir)
  fs.mkdirSync(dir, { recursive: true })
  repo.git('init', '--quiet', '--initial-branch', branch)
  if (files) commitFiles(repo, files, 'Begin')
  return repo
}
