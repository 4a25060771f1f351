import { expect, test } from 'vitest'
import type { Notice } from './notices'
import { changesetSentence, noticeClause } from './sentences'

const notice = (more: Partial<Notice>): Notice => ({
  level: 'same_file',
  stops: true,
  agent: 'eli',
  untrusted: { path: 'src/a.ts' },
  ...more,
})

test('a stop names its first reason, and counts the others', () => {
  const duplicate = notice({ level: 'possible_duplicate', by: 'task_key', untrusted: { task_key: 'BILL-42' } })
  const stopped = (...stopped_by: Notice[]) => changesetSentence({ agent: 'dee', status: 'stopped', stopped_by })
  expect(stopped(duplicate)).toBe('dee was stopped: eli has the same task, BILL-42')
  expect(stopped(notice({}), duplicate)).toBe('dee was stopped: eli is also working on src/a.ts (and 1 more)')
})

test.each<[Partial<Notice>, string]>([
  [{ agent: 'checkout' }, 'your checkout has uncommitted edits to src/a.ts'],
  [{ agent: undefined, count: 62 }, '62 sessions are in src/a.ts'],
  [{ level: 'claimed', untrusted: { path: 'src/a.ts', other_path: 'src' } }, 'eli has claimed src'],
  [{ level: 'landed', agent: undefined, commit: '0123456789abcdef' }, 'commit 01234567 changed src/a.ts'],
  [{ level: 'conflict', lines: [{ from: 3, to: 3 }] }, 'eli has edits that would conflict in src/a.ts, line 3'],
  [{ level: 'conflict', lines: [{ from: 3, to: 5 }] }, 'eli has edits that would conflict in src/a.ts, lines 3–5'],
])('%j reads "%s"', (more, clause) => expect(noticeClause(notice(more))).toBe(clause))
