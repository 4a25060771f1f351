import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { OPERATOR } from '@shared/events'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { newId } from '@shared/ids'
import { Pause } from '../../base/calls/pause'
import { Intents } from '../../landing/publish/intents'
import { Store } from '../../base/store/database'
import { copyDatabase } from '../../base/store/database-file'
import { EventLog } from '../../base/store/event-log'
import { copyJournal, journalFileOf } from '../../base/store/journal-file'
import { nullColumn } from '../../base/store/json-column'
import { takeOwnership } from '../../base/workspace/ownership'
import { DATABASE_FILE, makeStateDir, servedFile, stateDirOf } from '../../base/workspace/state-folder'

// SQLite keeps the newest changes in files beside the database.
const DATABASE_SUFFIXES = ['', '-wal', '-shm']

const labelRow = z.object({ root: z.string(), port: nullColumn(z.number()), made_at: z.number() })
type Label = z.infer<typeof labelRow>

/** Copies a database to `to`, which appears only once `finish` has passed on the copy and all of it is on disk. */
function copyInto<T>(from: string, to: string, finish: (copy: Store) => T, beforeMove = (): void => {}): T {
  const draft = `${to}.${newId('draft')}`
  try {
    fs.writeFileSync(draft, '', { mode: 0o600 })
  } catch (error) {
    throw new Failure('cannot_write', `${to} cannot be written: ${messageOf(error)}`, { cause: error })
  }
  try {
    copyDatabase(from, draft)
    const copy = new Store(draft)
    let result: T
    try {
      result = finish(copy)
    } finally {
      copy.close()
    }
    beforeMove()
    fs.renameSync(draft, to)
    return result
  } finally {
    for (const suffix of DATABASE_SUFFIXES) fs.rmSync(draft + suffix, { force: true })
  }
}

/** A land that is under way now is long over at a restore. Git will say whether it landed; the files by then are the user's. */
function leaveCheckoutsAlone(intents: Intents): void {
  for (const intent of intents.abandoned()) {
    intents.record(intent.moves.map((move) => ({ ...move, checkout: undefined })))
    intents.close(intent, () => {})
  }
}

/** Writes the workspace's state to one new file, whether or not a host runs. Without `file`, into its state folder. */
export function backUp(root: string, file?: string): { file: string; bytes: number } {
  const stateDir = stateDirOf(root)
  const database = path.join(stateDir, DATABASE_FILE)
  if (!fs.existsSync(database))
    throw new Failure('no_state', `${root} has no state yet, so there is nothing to back up.`)
  const named = path.resolve(file ?? stateDir)
  const dated = `${path.basename(root)}-${new Date().toISOString().replace(/[:.]/g, '-')}.swarmdeck-backup`
  const target = fs.statSync(named, { throwIfNoEntry: false })?.isDirectory() ? path.join(named, dated) : named
  if (fs.existsSync(target))
    throw new Failure('file_exists', `${target} exists already, and a backup replaces nothing.`)
  copyInto(database, target, (copy) => {
    if (fs.existsSync(journalFileOf(database))) copyJournal(journalFileOf(database), copy)
    copy.run('CREATE TABLE backup_label (root TEXT NOT NULL, port INTEGER, made_at INTEGER NOT NULL)')
    copy.run('INSERT INTO backup_label VALUES (?, ?, ?)', root, servedFile.read(stateDir)?.port ?? null, Date.now())
    // These belong to the host that is running now.
    copy.run('DELETE FROM programs')
    copy.run('DELETE FROM operator_tokens')
    leaveCheckoutsAlone(new Intents(copy))
  })
  return { file: target, bytes: fs.statSync(target).size }
}

function notBackup(file: string, cause?: unknown): Failure {
  return new Failure('not_a_backup', `${file} is not a whole backup of Swarmdeck. Nothing was changed.`, { cause })
}

function takeLabel(copy: Store, file: string, root: string): Label {
  const labelled = copy.get(z.object({}), "SELECT name FROM sqlite_schema WHERE name = 'backup_label'")
  const label = labelled && copy.get(labelRow, 'SELECT * FROM backup_label')
  if (!label) throw notBackup(file)
  // Its sessions name worktrees that the other workspace may still be using.
  if (label.root !== root) throw new Failure('other_workspace', `${file} is a backup of ${label.root}, not of ${root}.`)
  copy.run('DROP TABLE backup_label')
  return label
}

/** Without `to`, it is deleted. */
function moveDatabase(from: string, to: string | undefined): void {
  for (const suffix of DATABASE_SUFFIXES.filter((one) => fs.existsSync(from + one))) {
    if (to) fs.renameSync(from + suffix, to + suffix)
    else fs.rmSync(from + suffix)
  }
}

/** Puts a backup in the place of the workspace's state, and keeps what was there. No host may be running. */
export async function restoreBackup(root: string, file: string): Promise<{ made_at: number; replaced?: string }> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Failure('file_missing', `There is no file ${file}.`)
  const stateDir = makeStateDir(root)
  const database = path.join(stateDir, DATABASE_FILE)
  const release = await takeOwnership(root, stateDir).catch((error: unknown) => {
    if (codeOf(error) !== 'host_running') throw error
    throw new Failure('host_running', messageOf(error), { hint: 'End it with "swarmdeck stop" before you restore.' })
  })
  const replaced = fs.existsSync(database) ? path.join(stateDir, `${newId('replaced')}.db`) : undefined
  const adopt = (copy: Store): Label => {
    const label = takeLabel(copy, file, root)
    const events = new EventLog(copy)
    events.append({ actor: OPERATOR }, 'state.restored', { made_at: label.made_at })
    // What was waiting to land then may have been discarded or reverted since.
    new Pause(copy, events).set(true, { actor: OPERATOR })
    return label
  }
  const setAside = (): void => {
    moveDatabase(journalFileOf(database), replaced?.replace(/\.db$/, '-journal.db'))
    moveDatabase(database, replaced)
  }
  try {
    const { port, made_at } = copyInto(file, database, adopt, setAside)
    if (port !== undefined) servedFile.write(stateDir, { root, port })
    return { made_at, replaced }
  } catch (error) {
    throw codeOf(error) === 'database_damaged' ? notBackup(file, error) : error
  } finally {
    release()
  }
}
