import { expect, test } from 'vitest'
import { gatherRun } from '@shared/timeline/gather-run'
import { readEvent } from '@shared/event-kinds'
import { momentAt } from '@shared/timeline/moment'
import { MOST_EVENTS } from '@shared/timeline/run'
import { testHost } from '../../../testing/host'
import { rows } from '../../../testing/sandbox'

async function hostWithAStop() {
  const host = await testHost()
  const [dee, eli] = await host.agents('dee', 'eli')
  await dee.start('Round the totals', { paths: ['src/a.txt'] })
  await eli.start('Show the tax', { paths: ['src/a.txt'] })
  const { changeset } = await dee.land({ 'src/a.txt': rows({ 3: 'rounded' }) })
  return { host, dee, changeset }
}

test('lands and stops are counted once, however often and however many ask', async () => {
  const { host, dee, changeset } = await hostWithAStop()
  const counts = () => host.operator.request('changesets.counts', { since: 0, bucket_ms: 1e15 })
  expect(await counts()).toEqual([{ at: 0, lands: 0, stops: 1 }])
  await dee.call('commit_and_land', { changeset, force: true })
  for (const answer of await Promise.all([counts(), counts()])) expect(answer).toEqual([{ at: 0, lands: 1, stops: 1 }])
  expect(await host.operator.request('overlaps.hot', {})).toEqual([{ path: 'src/a.txt', stops: 1, conflicts: 0 }])
})

test('the export of a long run still knows the sessions and stops from before its events', async () => {
  const { host, changeset } = await hostWithAStop()
  const { store, events } = host.core
  store.transaction(() => {
    for (let count = 0; count < MOST_EVENTS; count++) events.append({ actor: 'eli' }, 'agent.connected', {})
  })
  const run = await gatherRun(host.operator.request.bind(host.operator))
  const { sessions, open } = momentAt(run.events.map(readEvent), Infinity)
  expect(run.events).toHaveLength(MOST_EVENTS + 3)
  expect([sessions.size, [...open.keys()]]).toEqual([2, [changeset]])
  expect(run.diffs[changeset].diff).toContain('+rounded')
  expect(await host.operator.request('events.standing', { seq: 1 })).toEqual([])
})
