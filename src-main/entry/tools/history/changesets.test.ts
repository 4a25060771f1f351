import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { rows } from '../../../testing/sandbox'

test('a changeset can be read and diffed, with its markers if it conflicts', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const base = host.repo.head()
  const first = await bo.land({ 'src/a.txt': rows({ 1: 'bo' }) })
  let sent = await ada.land({ 'src/a.txt': rows({ 1: 'ada' }), 'src/new.txt': 'new\n' }, { base })
  const { changeset } = sent
  const read = async (path: string) => (await bo.call('read_file', { path, changeset })).content
  expect([sent.status, await read('src/a.txt')]).toEqual(['stopped', rows({ 1: 'ada' })])
  sent = await ada.try('commit_and_land', { changeset, force: true })
  expect(sent.status).toBe('conflict')
  expect(await read('src/a.txt')).toMatch(/^<<<<<<< ours\nbo\n[^]*=======\nada\n>>>>>>> theirs\n/)
  expect(await read('src/new.txt')).toBe('new\n')
  expect((await bo.call('diff', { changeset, path: 'src/new.txt' })).diff.match(/^\+.*/gm)).toEqual([
    '+++ b/src/new.txt',
    '+new',
  ])
  expect((await ada.call('diff', { changeset: first.changeset })).diff).toMatch(/^\+bo$/m)
  expect((await bo.try('read_file', { path: 'none', changeset })).error.code).toBe('not_found')
  expect((await bo.try('diff', { changeset, from: base })).error.code).toBe('invalid_arguments')
  expect((await ada.call('blame', { path: 'src/a.txt', rev: 'main', limit: 1 })).lines).toMatchObject([{ agent: 'bo' }])
})
