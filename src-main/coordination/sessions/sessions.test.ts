import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Agents } from '../../base/agents/agents'
import { Store } from '../../base/store/database'
import { EventLog } from '../../base/store/event-log'
import { sandbox } from '../../testing/sandbox'
import { Mailbox } from '../notices/mailbox'
import { SeenBook } from '../notices/seen'
import { ReadVersions } from '../read-versions'
import { Sessions } from './sessions'
import { newSession } from './tasks'

const cause = { actor: 'ada' }

function scene() {
  const store = new Store(path.join(sandbox().root, 'state.db'))
  onTestFinished(() => store.close())
  const events = new EventLog(store)
  const agents = new Agents(store, events, undefined)
  agents.add(['ada'], undefined, cause)
  const sessions = new Sessions(store, events, agents, () => undefined)
  const begin = (file) => {
    const session = newSession({ agent: 'ada', task: file, origin: 'task', paths: [file] })
    sessions.begin(session, cause)
    return session
  }
  return { store, events, agents, sessions, begin }
}

test('a failed transaction leaves every record in memory as it was, and wakes nobody', () => {
  const { store, events, agents, sessions, begin } = scene()
  const [mailbox, seen, versions] = [new Mailbox(store, events), new SeenBook(store, events), new ReadVersions(store)]
  const [changing, ending] = [begin('a'), begin('b')]
  mailbox.send('ada', 'first', cause)
  const memory = () => [
    [sessions.live(), sessions.liveOf('ada'), [...sessions.index.paths.node('').marksWithin()].map((one) => one.path)],
    [mailbox.unread('ada'), seen.of(changing), versions.get('ada', 'a'), agents.get('ada')],
  ]
  const [before, woken] = [structuredClone(memory()), vi.fn()]
  sessions.changed.listen(woken)
  agents.signedOut.listen(woken)
  const changeAll = () => {
    sessions.update(changing, { paths: ['c'] }, cause)
    sessions.setPending(changing, 'cs_1', ['d'])
    sessions.end(ending, cause)
    begin('e')
    mailbox.remove(mailbox.unread('ada'))
    mailbox.send('ada', 'second', cause)
    const overlap = { subject: 'other', about: { untrusted: {} }, reasons: [{ level: 'same_file', path: 'a' }] }
    seen.record(changing, [{ notice: { level: 'same_file', untrusted: {} }, overlaps: [overlap] }], cause)
    versions.noteLanded('ada', 'a', 'f00')
    agents.revoke('ada', cause)
    expect([sessions.current(changing).paths, seen.of(changing).size]).toEqual([['c'], 1])
    throw new Error('The disk is full.')
  }
  expect(() => store.transaction(changeAll)).toThrow('The disk is full.')
  expect(memory()).toEqual(before)
  expect(woken).not.toHaveBeenCalled()
})

test('a change through a session that was read earlier undoes no later change, and no end', () => {
  const { sessions, begin } = scene()
  const old = begin('a')
  sessions.update(old, { claims: ['b'] }, cause)
  sessions.update(old, ({ claims }) => ({ edited: claims }), cause)
  sessions.touch(old)
  expect([old.claims, sessions.current(old)]).toMatchObject([[], { claims: ['b'], edited: ['b'] }])
  sessions.end(old, cause)
  sessions.update(old, { paths: ['c'] }, cause)
  expect([sessions.live(), sessions.current(old).paths]).toEqual([[], ['a']])
})
