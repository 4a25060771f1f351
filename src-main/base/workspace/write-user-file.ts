import fs from 'node:fs'
import { Failure, messageOf } from '@shared/failure'
import { newId } from '@shared/ids'

/** Writes a person's file whole or not at all. It keeps its mode, and a link to it stays a link. */
export function writeUserFile(file: string, bytes: Buffer, isNew: boolean): void {
  try {
    if (isNew) return fs.writeFileSync(file, bytes, { flag: 'wx' })
    const real = fs.realpathSync.native(file)
    const draft = `${real}.${newId('draft')}`
    try {
      fs.writeFileSync(draft, bytes, { mode: fs.statSync(real).mode, flush: true })
      fs.renameSync(draft, real)
    } finally {
      fs.rmSync(draft, { force: true })
    }
  } catch (error) {
    throw new Failure('cannot_write', `${file} cannot be written: ${messageOf(error)}`, { cause: error })
  }
}
