import os from 'node:os'
import { z } from 'zod'
import { withoutCredentials } from '@shared/credentials'
import { Failure, messageOf } from '@shared/failure'
import { DATABASE_VARIABLE } from '../../base/process/spawn'
import { decodeText, readUserFile } from '../../base/workspace/text'
import { UserDocument } from '../../base/workspace/user-document'

const INVALID = 'settings_invalid'
const MAX_NAME_LENGTH = 64

const settingsSchema = z.strictObject({
  database: z.string().optional(),
  machine: z.string().optional(),
  lease_seconds: z.coerce.number<string>('expected a number').min(1).max(3600).default(30),
})

export interface SharingSettings {
  /** May hold a password, so it goes to the driver and nowhere else. */
  url: string
  /** The address for people to read, with only the server and the database. */
  address: string
  machine: string
  leaseMs: number
}

function readFile(file: string): z.output<typeof settingsSchema> {
  try {
    const document = new UserDocument(file, decodeText(readUserFile(file) ?? Buffer.of()), INVALID)
    document.refuseRepeatedKeys()
    return document.check(settingsSchema, document.content() || {})
  } catch (error) {
    // The error may quote the file.
    throw new Failure(INVALID, withoutCredentials(messageOf(error)))
  }
}

function addressOf(url: string): string {
  const parsed = /^postgres(ql)?:\/\//i.test(url) ? URL.parse(url) : null
  // An unescaped "/", "?" or "#" in a password would put the rest of it where it is shown.
  if (parsed && !`${parsed.pathname}${parsed.hash}`.includes('@') && !/^[^=]*@/.test(parsed.search))
    return `${parsed.host}${parsed.pathname}`
  throw new Failure(
    INVALID,
    'The database address is not of the form postgres://USER:PASSWORD@HOST/DATABASE. ' +
      'Signs such as "/", "?" and "#" in a password are written %2F, %3F and %23.',
  )
}

/** From the operator's own file, which the environment overrides. Nothing if neither names a database. */
export function readSharingSettings(file: string): SharingSettings | undefined {
  const written = readFile(file)
  const url = (process.env[DATABASE_VARIABLE] || written.database)?.trim()
  if (!url) return undefined
  const name = written.machine || os.hostname().replace(/\..*/, '')
  const machine = name.replace(/[^\w.-]+/g, '-').slice(0, MAX_NAME_LENGTH)
  return { url, address: addressOf(url), machine, leaseMs: written.lease_seconds * 1000 }
}
