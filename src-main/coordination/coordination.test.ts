import { expect, onTestFinished, test, vi } from 'vitest'
import { testHost } from '../testing/host'
import { rows } from '../testing/sandbox'

const levels = (notices) => notices.map(({ level, agent }) => `${level} ${agent}`)

test('a task is resumed by its key or its words, and several sessions must be told apart', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const first = await ada.start('Round invoice totals', { task_key: 'BILL-42' })
  expect((await ada.start('Round totals, again', { task_key: 'BILL-42' })).session).toBe(first.session)
  const second = await ada.start('Rename the logger')
  expect((await ada.start('Rename the logger')).session).toBe(second.session)
  const { error } = await ada.try('task_end')
  expect(error.code).toBe('session_required')
  for (const { session } of [first, second]) expect(error.message).toContain(session)
  await ada.call('task_end', { session: first.session })
  expect((await ada.call('task_update', { paths: ['src'] })).session).toBe(second.session)
})

test('at most three notices ride on a result, each once, also across a restart', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  await ada.start('Round invoice totals', { paths: ['src/a.txt'] })
  for (const [index, task] of ['Rename the logger', 'Speed up search', 'Drop old flags', 'Cache avatars'].entries())
    await (await host.agent(`o${index}`)).start(task, index === 3 ? { claims: ['src'] } : { paths: ['src/a.txt'] })
  expect(levels((await ada.call('who')).notices)).toEqual(['claimed o3', 'same_file o0', 'same_file o1'])
  await host.restart()
  expect(levels((await ada.call('who')).notices)).toEqual(['same_file o2'])
  expect((await ada.call('who')).notices).toEqual([])
  expect((await ada.land({ 'src/a.txt': 'x\n' })).status).toBe('landed')
})

test('near work is sent only to those who ask for it', async () => {
  const host = await testHost()
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  await ada.start('Round invoice totals', { paths: ['src/a.txt'], notice_level: 'near' })
  await cy.start('Cache avatars', { paths: ['src/new.txt'] })
  await bo.start('Rename the logger', { paths: ['src/b.txt'] })
  expect(levels((await ada.call('who')).notices)).toEqual(['near cy', 'near bo'])
  expect((await cy.call('who')).notices).toEqual([])
  expect(levels((await cy.call('overlaps')).overlaps)).toEqual(['near ada', 'near bo'])
})

test('much the same words are a duplicate, unless both name paths and share none', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Refuse expired tokens at the login page', { paths: ['src/a.txt'] })
  await bo.start('Refuse expired tokens on the login page', { paths: ['docs'] })
  expect((await ada.call('who')).notices).toEqual([])
  await bo.call('task_update', { paths: [] })
  expect((await ada.call('who')).notices).toMatchObject([{ level: 'possible_duplicate', by: 'similar', stops: true }])
})

test('a merge, and a commit of rewritten history, are lands like any other', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  await ada.start('Round invoice totals', { paths: ['src'] })
  repo.git('switch', '--quiet', '--create', 'side')
  repo.commit({ 'src/a.txt': rows({ 1: 'side' }) })
  repo.git('switch', '--quiet', 'main')
  repo.git('merge', '--quiet', '--no-ff', '--no-edit', 'side')
  const landed = async () => (await ada.call('who')).notices.filter(({ level }) => level === 'landed')
  expect(await landed()).toMatchObject([{ commit: repo.head(), untrusted: { other_path: 'src/a.txt' } }])
  repo.git('commit', '--quiet', '--amend', '--message', 'Reworded')
  expect(await landed()).toMatchObject([{ commit: repo.head(), untrusted: { title: 'Reworded' } }])
})

test('a session is idle after ten silent minutes, and expires after a day', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const { session } = await ada.start('Round invoice totals', { claims: ['src'] })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  expect((await bo.call('who', { path: 'src/a.txt' })).sessions).toMatchObject([{ session, state: 'idle' }])
  vi.setSystemTime(Date.now() + 24 * 3_600_000)
  await host.restart()
  expect((await bo.call('who')).sessions).toEqual([])
  expect((await ada.try('task_update', { session })).error.message).toMatch(/expired/)
})

test('a message waits for an agent with no session, and an unknown agent is an error', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.call('send_message', { to: 'bo', text: 'Leave a.txt to me' })
  expect((await ada.try('send_message', { to: 'bo', text: ' \n\t' })).error.message).toContain('blank')
  expect((await ada.try('send_message', { to: 'nobody', text: 'Hello' })).error.code).toBe('unknown_agent')
  await host.restart()
  expect((await bo.call('who')).notices).toMatchObject([{ agent: 'ada', untrusted: { text: 'Leave a.txt to me' } }])
  expect((await bo.call('who')).notices).toEqual([])
})
