import { expect, test } from 'vitest'
import { checkSettings, counted, HELD, letChecksGo, NOT_BROKEN } from '../../testing/checks'
import { testHost } from '../../testing/host'
import { rows } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/team'

const A = 'src/a.txt'
const REVIEW = 'review: { refs: [main] }\n'

async function reviewed(files: Record<string, string> = {}) {
  const host = await testHost({ files: { 'swarmdeck.yaml': REVIEW, 'src/OWNERS': 'bo\ncy\n', ...files } })
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  const view = (changeset: string) => host.operator.request('changesets.get', { changeset })
  const review = (changeset: string, verdict: 'approve' | 'reject' | 'comment', comment?: string) =>
    host.operator.request('changesets.review', { changeset, verdict, comment })
  return { host, ada, bo, cy, view, review }
}

const changedLines = (diff: string) => diff.split('\n').filter((line) => /^[-+][^-+]/.test(line))

test('with unowned: pass, only owned paths and owners files wait', async () => {
  const { ada, bo } = await reviewed({
    'swarmdeck.yaml': 'review: { refs: [main], unowned: pass }\n',
    CODEOWNERS: '/own/ @ada\n/team/ @shop/billing\n',
  })
  expect((await ada.land({ 'lib/free': 'x\n' })).status).toBe('landed')
  for (const path of ['own/x', 'team/x', 'CODEOWNERS', 'lib/OWNERS'])
    expect((await ada.land({ [path]: 'x\n' })).reason, path).toBe('1 file needs the approval of the operator.')
  const { changeset, reason } = await ada.land({ [A]: 'x\n', 'lib/other': 'x\n' })
  expect(reason).toBe('1 file needs the approval of an owner (bo, cy) or the operator.')
  expect((await bo.call('review', { changeset, verdict: 'approve' })).status).toBe('landed')
})

test('gates run during review: a failure goes to the author, and a pass to the reviewers', async () => {
  const { host, ada, bo, view } = await reviewed(checkSettings(`${HELD}; ${NOT_BROKEN}`, 'gate: true', REVIEW))
  const broken = await ada.land({ [A]: rows({ 3: 'BROKEN' }) })
  expect(broken.waiting_for).toBe('review')
  letChecksGo()
  expect(await ada.try('changeset_status', { changeset: broken.changeset, wait_s: 30 })).toMatchObject({
    status: 'failed_checks',
    checks: [{ passed: false, output: expect.stringContaining('BROKEN') }],
  })
  expect((await bo.call('who')).text).not.toContain('waits for your review')

  const { changeset } = await ada.land({ [A]: rows({ 3: 'mended' }) })
  await expect.poll(async () => (await view(changeset)).checks).toMatchObject([{ name: 'test', passed: true }])
  await host.restart()
  expect(await bo.call('changeset_status', { changeset })).toMatchObject({
    waiting_for: 'review',
    checks: [{ passed: true }],
    guidance: expect.stringContaining('Its gates have passed'),
  })
  expect((await bo.call('review', { changeset, verdict: 'approve' })).status).toBe('landed')
  expect(counted()).toBe(2)
})

test('a gate that runs for a review holds up no land, and ends with its changeset', async () => {
  const settings = checkSettings(
    `! grep -r SLOW src || ${HELD}`,
    'gate: true',
    'review: { refs: [main], unowned: pass }\n',
  )
  const { host, ada, bo } = await reviewed(settings)
  const running = async () => (await host.operator.request('checks.runs', {})).running
  const { changeset } = await ada.land({ [A]: 'SLOW\n' })
  await expect.poll(running).toHaveLength(1)
  expect((await bo.land({ 'lib/free': 'x\n' })).status).toBe('landed')
  await ada.call('withdraw', { changeset })
  await expect.poll(running).toEqual([])
})

test('work that builds on a changeset in review is checked once that has landed', async () => {
  const { ada, view, review } = await reviewed(checkSettings('test -e src/first', 'gate: true', REVIEW))
  await ada.start('Two steps')
  const first = await ada.land({ 'src/first': 'x\n' }, { done: false })
  const second = await ada.land({ 'src/second': 'x\n' }, { done: false })
  await expect.poll(async () => (await view(first.changeset)).checks).toHaveLength(1)
  await review(first.changeset, 'approve')
  await expect.poll(() => view(second.changeset)).toMatchObject({ waiting_for: 'review', checks: [{ passed: true }] })
})

test('a comment ends the wait, and each round keeps the comments and shows what changed since', async () => {
  const { host, ada, bo, view, review } = await reviewed()
  await ada.start('Round the totals')
  const first = (await ada.land({ [A]: rows({ 3: 'rounded', 9: 'taxed' }) })).changeset
  const waiting = ada.call('changeset_status', { changeset: first, wait_s: 45 })
  await bo.call('review', { changeset: first, verdict: 'comment', comment: 'To two places' })
  const asked = await waiting
  expect(asked).toMatchObject({ status: 'waiting', guidance: expect.stringContaining('If a change is asked for') })
  expect(asked.text).not.toContain('Do not send it again')
  await review(first, 'comment', 'And say so')
  expect((await ada.call('changeset_status', { changeset: first, wait_s: 45 })).text).toContain('And say so')

  const unread = await ada.land({ [A]: rows({ 3: 'to one place', 9: 'taxed' }) })
  expect(unread.guidance).toContain('It lands once it is approved')
  const third = await ada.land({ [A]: rows({ 3: 'to two places', 9: 'taxed' }) })
  expect(third.reviews).toMatchObject([
    { by: 'bo', on_earlier: first, untrusted: { comment: 'To two places' } },
    { on_earlier: first, untrusted: { comment: 'And say so' } },
  ])
  expect((await view(third.changeset)).first_round).toBe(first)
  const since = await bo.call('changeset_status', { changeset: third.changeset, since_review: true })
  expect(changedLines(since.diff)).toEqual(['-rounded', '+to two places'])
  expect(since.notices).toMatchObject([{ changeset: third.changeset }])
  await expect(host.operator.request('changesets.since_review', { changeset: first })).rejects.toThrow('No earlier')
})

test('work that mends a rejected changeset is its next round, whatever the target has gained', async () => {
  const { host, ada, bo, cy, review } = await reviewed({ 'lib/OWNERS': 'cy\n' })
  const since = async (changeset: string) =>
    changedLines((await host.operator.request('changesets.since_review', { changeset })).diff)
  const first = (await ada.land({ [A]: rows({ 3: 'rounded' }), 'lib/x': 'x\n', 'docs/c.txt': 'x\n' })).changeset
  await cy.call('review', { changeset: first, verdict: 'approve' })
  await bo.try('review', { changeset: first, verdict: 'reject', comment: 'To two places' })
  host.repo.commit({ [A]: rows({ 15: 'by hand' }) })
  await ada.start('Round the totals')
  const second = await ada.land({
    [A]: rows({ 3: 'to two places', 15: 'by hand' }),
    'lib/x': 'x\n',
    'docs/c.txt': 'x\n',
  })
  expect(second).toMatchObject({
    reason: '3 files need the approval of the operator.',
    reviews: [
      { by: 'cy', lapsed: true },
      { by: 'bo', untrusted: { comment: 'To two places' } },
    ],
  })
  expect(await since(second.changeset)).toEqual(['-rounded', '+to two places'])

  await review(second.changeset, 'reject')
  await ada.call('task_end')
  host.repo.commit({ [A]: rows({ 3: 'also by hand', 15: 'by hand' }), 'src/b.txt': 'other work\n' })
  await ada.start('Round the totals again')
  const third = await ada.land({ [A]: rows({ 3: 'both', 15: 'by hand' }), 'lib/x': 'x\n', 'docs/c.txt': 'x\n' })
  expect(await since(third.changeset)).toEqual(['-to two places', '+both'])
})

test('reviews go on to work that is sent anew after a withdrawal, and to the next agent of the task', async () => {
  const { host, ada, view, review } = await reviewed()
  const dee = await host.agent('dee')
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const first = (await ada.land({ [A]: 'one\n' }, { done: false })).changeset
  await review(first, 'comment', 'To two places')
  await ada.call('withdraw', { changeset: first })
  const second = await ada.land({ [A]: 'two\n' }, { done: false })
  expect(second.reviews).toMatchObject([{ on_earlier: first }])
  const standing = async () => [
    (await host.operator.request('tasks.show', { task: 'BILL-42' })).status,
    ...(await host.operator.request('attention.list', {})).map(({ kind }) => kind),
  ]
  expect(await standing()).toEqual(['needs_you', 'review'])
  await review(second.changeset, 'comment', 'And say so')
  expect(await standing()).toEqual(['working'])
  await ada.call('task_end')
  expect(await standing()).toEqual(['needs_you', 'review'])

  const started = await dee.start('Go on', { task_key: 'BILL-42' })
  expect(started.text).toContain(`sent the changeset ${second.changeset} for this task. It was reviewed`)
  expect((await dee.call('changeset_status', { changeset: second.changeset })).text).toContain('And say so')
  const third = await dee.land({ [A]: 'three\n' })
  expect(third).toMatchObject({
    waiting_for: 'review',
    reviews: [{ on_earlier: first }, { on_earlier: second.changeset }],
  })
  expect((await view(second.changeset)).status).toBe('superseded')
  await review(second.changeset, 'comment', 'One more thing')
  expect((await dee.call('who')).text).toContain('One more thing')
})

test('work that was taken up while it waited for review is replaced, and does not wait twice', async () => {
  const { host, ada, view } = await reviewed()
  const dee = await host.agent('dee')
  const left = await startInWorktree(ada, 'Round the totals', { task_key: 'BILL-42' })
  left.write({ [A]: 'one\n' })
  const { changeset } = await ada.try('commit_and_land')
  await ada.call('task_end')
  const taken = await startInWorktree(dee, 'Go on', { task_key: 'BILL-42', resume: true })
  taken.write({ 'src/more.txt': 'two\n' })
  expect(await dee.try('commit_and_land')).toMatchObject({ waiting_for: 'review', files_changed: [A, 'src/more.txt'] })
  expect((await view(changeset)).status).toBe('superseded')
})

test('comments that come too late still reach the author, once, and no owner is told that landed work waits', async () => {
  const { host, ada, bo, cy, view, review } = await reviewed()
  const dee = await host.agent('dee')
  await ada.start('Round the totals')
  const first = (await ada.land({ [A]: 'one\n' })).changeset
  const { changeset } = await ada.land({ [A]: 'two\n' })
  await review(first, 'comment', 'On the old one')
  await bo.call('review', { changeset, verdict: 'approve' })
  expect((await cy.call('who')).text).not.toContain('waits for your review')

  for (const _ of [1, 2]) expect((await review(changeset, 'approve', 'Add a test')).status).toBe('landed')
  await expect(review(changeset, 'reject', 'Too risky')).rejects.toThrow('have gone to ada all the same')
  await cy.call('review', { changeset, verdict: 'comment', comment: 'Rename it' })
  expect((await dee.try('review', { changeset, verdict: 'comment', comment: 'Me too' })).error.code).toBe(
    'wrong_status',
  )
  const comments = ['On the old one', 'Add a test', 'Too risky', 'Rename it']
  expect((await view(changeset)).reviews!.flatMap(({ untrusted }) => untrusted.comment ?? [])).toEqual(comments)
  const heard = (await ada.call('who')).text + (await ada.call('who')).text
  for (const comment of comments) expect(heard.split(comment), comment).toHaveLength(2)
})
