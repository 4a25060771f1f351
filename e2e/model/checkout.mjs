import fs from 'node:fs'
import path from 'node:path'
import { linesOf } from './lines.mjs'

const TRAILER = '%(trailers:key=Swarmdeck-Changeset,valueonly,separator=%x2C)'
const PATCH = ['--patch', '--unified=0', '--no-renames', '--no-prefix']

/** The lines that a patch of one or more commits adds or removes in the end. A line that it adds twice is there twice. */
function effectOf(patch) {
  const changes = []
  let file
  for (const text of linesOf(patch)) {
    if (text.startsWith('diff ')) file = text.split(' ').at(-1)
    if (!/^[+-]/.test(text) || /^(\+\+\+|---) /.test(text)) continue
    const [line, adds] = [text.slice(1), text[0] === '+']
    const opposite = changes.findIndex((other) => other.line === line && other.adds !== adds)
    if (opposite < 0) changes.push({ file, line, adds })
    else changes.splice(opposite, 1)
  }
  return changes
}

/** A folder with checked-out files, read with plain git and never through the host. */
export class Checkout {
  #rig

  constructor(rig, dir) {
    this.#rig = rig
    this.dir = dir
  }

  git(...args) {
    return this.#rig.git(this.dir, args)
  }

  read(file) {
    const full = path.join(this.dir, file)
    return fs.existsSync(full) ? fs.readFileSync(full, 'utf8') : ''
  }

  write(file, text) {
    const full = path.join(this.dir, file)
    if (text) fs.writeFileSync(full, text)
    else fs.rmSync(full, { force: true })
  }

  commit(message) {
    this.git('add', '--all')
    this.git('commit', '--quiet', '--allow-empty', '--message', message)
  }

  effectBetween(from, to) {
    return effectOf(this.git('diff', ...PATCH, from, to))
  }

  /** What has reached `main` since a commit, oldest first. Commits in a row of one changeset are one land. */
  landsSince(start) {
    const lands = []
    const log = this.git('log', '--reverse', ...PATCH, `--format=%x00%H ${TRAILER}`, `${start}..main`)
    for (const text of log.split('\0').slice(1)) {
      const [commit, changeset] = text.split('\n', 1)[0].split(' ')
      const patch = lands.length > 0 && lands.at(-1).changeset === changeset ? lands.pop().patch : ''
      lands.push({ commit, changeset, patch: patch + text })
    }
    return lands.map(({ commit, changeset, patch }) => ({ commit, changeset, effect: effectOf(patch) }))
  }
}
