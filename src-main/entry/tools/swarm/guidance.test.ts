// What an answer tells a model to do must work, and be there in `structuredContent`, which is all that some clients show.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { checkSettings } from '../../../testing/checks'
import { type TestAgent, testHost, type ToolResult } from '../../../testing/host'
import { rows, writeFiles } from '../../../testing/sandbox'

const A = 'src/a.txt'

/** Throws if the call is refused. */
const follow = (agent: TestAgent, { next }: ToolResult, more = {}) =>
  agent.call(next.tool, { ...next.arguments, ...more })

/** ada has the toolset `swarm` alone, and a second session, so that a call that names none is refused. */
async function scene({ files = {}, worktree = false } = {}) {
  const host = await testHost({ files })
  const [ada, bo] = await Promise.all([host.agent('ada', ['swarm']), host.agent('bo')])
  await ada.start('Write the handbook')
  const { session, worktree: dir } = await ada.start('Round the totals', { worktree })
  const land = (changes: Record<string, string>) => {
    if (!worktree) return ada.land(changes, { session })
    writeFiles(dir, changes)
    return ada.try('commit_and_land', { session })
  }
  return { host, ada, bo, session, dir, land }
}

test('a stop names only tools that can show or settle it, and its next lands', async () => {
  const { host, ada, bo, land } = await scene()
  await bo.start('Tidy the invoices', { claims: [A] })
  const stopped = await land({ [A]: rows({ 1: 'ada' }) })
  expect(stopped).toMatchObject({ headline: expect.stringMatching(/^NOT LANDED/) })
  expect(stopped.guidance).toContain('send_message')
  expect(stopped.guidance).not.toMatch(/\b(diff|log)\b/)
  expect(await follow(ada, stopped)).toMatchObject({ status: 'landed' })

  await bo.call('task_end')
  const { session } = await ada.start('Sort the rows')
  host.repo.commit({ [A]: rows({ 1: 'ada', 9: 'by hand' }) })
  const byHand = await ada.land({ [A]: rows({ 1: 'ada', 18: 'ada' }) }, { session })
  expect(byHand.status).toBe('stopped')
  expect(byHand.guidance).not.toContain('send_message')
})

test('where only the operator forces, the next of a stop lands once the overlap has gone', async () => {
  const { ada, bo, land } = await scene({ files: { 'swarmdeck.yaml': 'force: operator\n' } })
  await bo.start('Tidy the invoices', { claims: [A] })
  const stopped = await land({ [A]: rows({ 1: 'ada' }) })
  await bo.call('task_end')
  expect(await follow(ada, stopped)).toMatchObject({ status: 'landed' })
})

test('the next of a changeset that waits follows it', async () => {
  const { host, ada, land } = await scene({ files: { 'swarmdeck.yaml': 'review: { refs: [main] }\n', OWNERS: 'bo\n' } })
  const waiting = await land({ [A]: rows({ 1: 'ada' }) })
  expect(waiting.headline).toContain('waiting for review')
  const cy = await host.agent('cy')
  expect(await cy.call('changeset_status', { changeset: waiting.changeset })).not.toHaveProperty('next')
  expect(await follow(ada, waiting, { wait_s: 0 })).toMatchObject({ status: 'waiting' })
})

async function conflicted(worktree: boolean) {
  const all = await scene({ worktree })
  await all.bo.land({ [A]: rows({ 3: 'bo' }) })
  const first = await all.land({ [A]: rows({ 3: 'ada' }) })
  const forced = { changeset: first.changeset, force: true }
  const conflict = first.status === 'stopped' ? await all.ada.try('commit_and_land', forced) : first
  expect(conflict.status).toBe('conflict')
  return { ...all, conflict }
}
const resolutions = [{ path: A, content: rows({ 3: 'both' }) }]

test('the next of a conflict says which argument the model must add', async () => {
  const { ada, conflict } = await conflicted(false)
  expect(conflict.next.needs).toEqual(['resolutions'])
  expect(await follow(ada, conflict, { resolutions })).toMatchObject({ status: 'landed' })
})

test("the next of a worktree's conflict syncs its session, or resolves it once that has ended", async () => {
  const { ada, session, conflict } = await conflicted(true)
  expect(await follow(ada, conflict)).toMatchObject({ conflicts: [expect.anything()] })
  await ada.call('task_end', { session })
  const later = await ada.try('changeset_status', { changeset: conflict.changeset })
  expect(later.guidance).not.toContain('task_sync')
  expect(await follow(ada, later, { resolutions })).toMatchObject({ status: 'landed' })
})

test.each([false, true])(
  'a failed gate names the lands that touch it, and says to sync (worktree: %s)',
  async (worktree) => {
    const gate = checkSettings('! { test -e src/caller.js && grep -l RENAMED src/prices.js; }')
    const files = { ...gate, 'src/prices.js': 'total\n', 'src/shipping.js': 'rate\n' }
    const { host, ada, bo, dir, land } = await scene({ files, worktree })
    const [shipping, , prices] = [
      await bo.land({ 'src/shipping.js': 'rates\n' }),
      await bo.land({ 'docs/c.txt': rows({ 1: 'unrelated' }) }),
      await bo.land({ 'src/prices.js': 'RENAMED\n' }, { message: 'Rename total' }),
    ].map(({ commits }) => commits[0].commit)
    const failed = await land({ 'src/caller.js': "import './shipping'\n" })
    expect(failed).toMatchObject({
      status: 'failed_checks',
      guidance: expect.stringContaining('task_sync'),
      suspects: [
        { commit: prices, agent: 'bo', by: 'named_in_output', untrusted: { title: 'Rename total' } },
        { commit: shipping, by: 'related', untrusted: { paths: ['src/shipping.js'] } },
      ],
    })
    const again = await ada.try('changeset_status', { changeset: failed.changeset })
    expect(again.suspects).toEqual(failed.suspects)
    expect((await follow(ada, failed)).base).toBe(host.repo.git('rev-parse', 'main'))
    if (worktree) expect(fs.readFileSync(path.join(dir, 'src/prices.js'), 'utf8')).toBe('RENAMED\n')
  },
)

test('a gate that fails on an unmoved branch blames nobody else', async () => {
  const { land } = await scene({ files: checkSettings('cat src/a.txt; false') })
  const failed = await land({ [A]: rows({ 1: 'ada' }) })
  expect([failed.status, failed.suspects, failed.next]).toEqual(['failed_checks', undefined, undefined])
  expect(failed.guidance).not.toContain('task_sync')
})

test("naming another agent's session says what to call in its place", async () => {
  const { bo, session } = await scene()
  const { error } = await bo.try('diff', { session })
  expect(error).toMatchObject({ code: 'not_yours', hint: expect.stringContaining('"who"') })
})

test('a call that did nothing says so outside its text too', async () => {
  const { bo } = await scene()
  const { headline } = await bo.call('meta_git_status', { tag: 'no-such-tag' })
  expect(headline).toContain('No project was selected')
})

test('the next of a land that failed lands it once the cause is mended', async () => {
  const { host, ada, land } = await scene()
  host.repo.git('config', 'gpg.program', 'false')
  host.repo.git('config', 'commit.gpgSign', 'true')
  const failed = await land({ [A]: rows({ 1: 'ada' }) })
  expect(failed.status).toBe('failed')
  host.repo.git('config', 'commit.gpgSign', 'false')
  expect(await follow(ada, failed)).toMatchObject({ status: 'landed' })
})

test('the next of work that another has landed meanwhile withdraws it', async () => {
  const { ada, bo, land } = await scene()
  await bo.start('Tidy the invoices', { claims: [A] })
  const stopped = await land({ [A]: rows({ 1: 'same' }) })
  const own = await bo.land({ [A]: rows({ 1: 'same' }) })
  if (own.status === 'stopped') await follow(bo, own)
  const empty = await ada.try(stopped.next.tool, stopped.next.arguments)
  expect(empty.next.tool).toBe('withdraw')
  expect(await follow(ada, empty)).toMatchObject({ withdrawn: true })
})
