import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { testHost } from '../testing/host'

test('a changeset of over 50,000 files is refused, and begins no session', async () => {
  const host = await testHost()
  const files = Array.from({ length: 50_001 }, (_, n) => `M 100644 :1 vendor/${Math.floor(n / 200)}/${n}\n`)
  const input = `blob\nmark :1\ndata 0\ncommit refs/heads/large\ncommitter T <t@swarmdeck.invalid> 1 +0000\ndata 0\n${files.join('')}`
  execFileSync('git', ['fast-import', '--quiet'], { cwd: host.repo.dir, input })
  const ada = await host.agent('ada')
  const refused = await ada.try('commit_and_land', { target_ref: 'large', changes: [{ path: 'vendor', delete: true }] })
  expect(refused.error).toMatchObject({ code: 'too_many_files', message: expect.stringContaining('50001') })
  expect((await ada.call('who')).sessions).toEqual([])
})
