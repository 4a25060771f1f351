import { Failure, messageOf } from '@shared/failure'
import { decodeText, readUserFile } from '../../../base/workspace/text'

/** The user's own settings of a client, which a launch builds on and never changes. */
export function readOwnSettings<T>(file: string, parse: (text: string) => T): T | undefined {
  const bytes = readUserFile(file)
  const text = bytes && decodeText(bytes)
  try {
    return text?.trim() ? parse(text) : undefined
  } catch (error) {
    throw new Failure('client_settings_invalid', `${file} cannot be read: ${messageOf(error)}`, { cause: error })
  }
}
