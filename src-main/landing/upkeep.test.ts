import { expect, test } from 'vitest'
import { z } from 'zod'
import { forgetOldSessions } from '../coordination/upkeep'
import { testHost } from '../testing/host'
import { Changesets } from './changesets/changesets'
import { Pins } from './changesets/pins'
import { forgetOldChangesets } from './upkeep'
import { Remotes } from '../base/sync/remotes'
import { Targets } from '../coordination/targets'

const BACKLOG = 6000
const IN_A_YEAR = Date.now() + 365 * 86_400_000

test('one round of clean-up clears a whole backlog, and keeps what can still land', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  await host.operator.request('pause.set', { paused: true })
  await ada.call('withdraw', { changeset: (await ada.land({ 'old.txt': 'old\n' })).changeset })
  const { changeset } = await ada.land({ 'new.txt': 'new\n' })
  const { store, events } = host.core
  const numbers = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ${BACKLOG})`
  store.run(`${numbers} INSERT INTO changesets (id, agent, status, pinned, updated_at, data)
    SELECT id || n, agent, status, n <= 600, updated_at, json_set(data, '$.id', id || n)
    FROM numbers, changesets WHERE status = 'discarded'`)
  store.run(`${numbers} INSERT INTO sessions (id, agent, ended_at, data)
    SELECT id || n, agent, ended_at, data FROM numbers, sessions WHERE ended_at IS NOT NULL`)
  const count = (table: string) => store.get(z.object({ n: z.number() }), `SELECT COUNT(*) AS n FROM ${table}`)!.n
  expect([count('changesets'), count('sessions')]).toEqual([BACKLOG + 2, BACKLOG + 2])

  const { signal } = new AbortController()
  const { workspace, settings, repositories } = host.core
  const changesets = new Changesets(store, events)
  const remotes = new Remotes(store, events, settings, { afterFetch: async () => {}, follow: async () => {} })
  const targets = new Targets(workspace, settings, repositories, remotes)
  const pins = new Pins({ store, log: host.core.log, targets, changesets })
  await forgetOldChangesets(store, changesets, pins, IN_A_YEAR, signal)
  await forgetOldSessions(store, IN_A_YEAR, signal, [])
  expect([count('changesets'), count('sessions')]).toEqual([1, 1])
  expect(host.repo.git('for-each-ref', '--format=%(refname:lstrip=3)', 'refs/swarmdeck/changesets')).toBe(changeset)
})
