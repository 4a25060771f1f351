import { isUtf8 } from 'node:buffer'
import type { Join } from '@shared/joins'
import { isBinary } from '../../base/git/entries'
import type { Joiner } from '../../base/git/joins'
import type { Settings } from '../../base/workspace/settings'
import { languageOf, MAX_PARSED_BYTES } from '../syntax/languages'
import type { SyntaxThread } from '../syntax/syntax-thread'
import { regeneratedBy } from './lock-files'

// Joins are kept with their changeset, to be read. The diff has all of them whole.
const MAX_JOINS = 20
const MAX_JOIN_LENGTH = 1000

function shortened(text: string): string {
  return text.length > MAX_JOIN_LENGTH ? `${text.slice(0, MAX_JOIN_LENGTH)}…` : text
}

/** The merge of `merge: structural`. A lock file is left to the program that writes it. */
export function structuralJoiner(settings: Settings, syntax: SyntaxThread): Joiner {
  return {
    maxBytes: MAX_PARSED_BYTES,
    takes: (path) =>
      settings.current().merge === 'structural' && languageOf(path) !== undefined && !regeneratedBy(path),
    async join(path, { base, ours, theirs }) {
      const language = languageOf(path)
      if (!language || [base, ours, theirs].some(isBinary)) return undefined
      // Latin-1 keeps the bytes of any other encoding as they are.
      const encoding = [base, ours, theirs].every((bytes) => isUtf8(bytes)) ? 'utf8' : 'latin1'
      const texts = { base: base.toString(encoding), ours: ours.toString(encoding), theirs: theirs.toString(encoding) }
      const joined = await syntax.run('merge', { language, ...texts })
      const short = (one: Join): Join => ({ line: one.line, ours: shortened(one.ours), theirs: shortened(one.theirs) })
      return (
        joined && { content: Buffer.from(joined.text, encoding), joins: joined.joins.slice(0, MAX_JOINS).map(short) }
      )
    },
  }
}
