import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { swarmdeck } from '../../testing/command-line'
import { startGitea } from '../../testing/gitea'
import { serveWorkspace } from '../../testing/host'
import { eventually, rows, sandbox } from '../../testing/sandbox'
import { SCRIPTED_SETTINGS } from '../../testing/scripted-launcher'
import { newsFor, startInWorktree } from '../../testing/team'

let gitea: Awaited<ReturnType<typeof startGitea>>
beforeAll(async () => {
  gitea = await startGitea()
}, 120_000)
afterAll(() => gitea?.stop())

async function onGitea(name: string, token = gitea.token) {
  const repo = sandbox().repo(name, {
    'a.txt': rows(),
    'swarmdeck.yaml': `remote: origin\nforge: gitea\n${SCRIPTED_SETTINGS}`,
  })
  await gitea.api('operator', 'POST /user/repos', { name, default_branch: 'main' })
  repo.git('remote', 'add', 'origin', gitea.remoteOf(name))
  repo.git('push', '--quiet', '--set-upstream', 'origin', 'main')
  const as = (user: string) => (route: string, body?: object) =>
    gitea.api(user, route.replace(' ', ` /repos/operator/${name}`), body)
  const [operator, reviewer] = [as('operator'), as('reviewer')]
  // Gitea takes note of a push a moment later.
  await eventually(async () => !(await operator('GET ')).empty)
  vi.stubEnv('GITEA_TOKEN', token)
  const host = await serveWorkspace(repo.dir)
  const show = (task: string) => host.operator.request('tasks.show', { task })
  const run = (...args: string[]) => swarmdeck([...args, '--json'], { cwd: repo.dir })
  return { repo, host, operator, reviewer, show, run, ada: await host.agent('ada') }
}

test('an issue becomes a task and a pull request, is mended and brought up to date, and ends as landed', async () => {
  const { repo, operator, reviewer, show, run, ada } = await onGitea('shop')
  await reviewer('POST /issues', { title: 'edit land the totals', body: 'They are off by a cent.' })
  expect((await run('task', 'add', '--issue', '1', '--launcher', 'script')).code).toBe(0)
  await eventually(async () => (await show('issue-1')).pull_requests[0]?.number)
  const pull = await operator('GET /pulls/2')
  expect(pull).toMatchObject({
    title: 'edit land the totals',
    body: expect.stringMatching(/^Closes #1\n[^]*off by a cent/),
  })

  await expect.poll(async () => (await show('issue-1')).status).toBe('waiting')
  const tree = await startInWorktree(ada, 'Answer the review', { task_key: 'issue-1' })
  for (const [context, state] of [
    ['build', 'success'],
    ['lint', 'success'],
    ['test', 'failure'],
  ])
    await operator(`POST /statuses/${pull.head.sha}`, { context, state, description: `The ${context} ran` })
  await reviewer('POST /issues/2/comments', { body: 'Thanks for this' })
  for (const body of ['First', 'Second']) await reviewer('POST /pulls/2/reviews', { event: 'COMMENT', body })
  const comments = [{ path: 'draft.txt', new_position: 1, body: 'Only half?' }]
  await reviewer('POST /pulls/2/reviews', { event: 'REQUEST_CHANGES', body: 'Finish it', comments })
  const news = await newsFor(ada)
  for (const words of [
    '"test" has failed.\n> The test ran',
    '> Thanks for this',
    'asks for changes:\n> Finish it',
    '"draft.txt", line 1:\n> Only half?',
  ])
    expect(news).toContain(words)
  expect((await show('issue-1')).pull_requests[0]!.checks).toHaveLength(3)
  tree.write({ 'draft.txt': 'all done\n' })
  expect((await ada.call('commit_and_land', { message: 'Finish it' })).pull_request).toEqual({
    number: 2,
    url: pull.html_url,
    state: 'open',
  })
  expect((await operator('GET /pulls/2')).body).toContain('ada: Finish it')

  await operator('POST /contents/draft.txt', { content: btoa('by a colleague\n'), message: 'Add a draft' })
  expect(await newsFor(ada)).toMatch(/^Your pull request #2 no longer merges into main[^\n]*$/)
  expect((await run('task', 'merge', 'issue-1')).code).toBe(1)
  expect((await ada.call('task_sync', { from_target: true })).conflicts).toHaveLength(1)
  tree.write({ 'draft.txt': 'by both\n' })
  expect((await ada.call('commit_and_land', { message: 'Merge main', done: true })).status).toBe('landed')
  await eventually(async () => (await operator('GET /pulls/2')).mergeable)

  expect((await run('task', 'merge', 'issue-1')).json).toMatchObject({ status: 'landed' })
  expect([repo.read('draft.txt'), repo.git('rev-list', '--count', 'main')]).toEqual(['by both\n', '3'])
  await eventually(async () => (await operator('GET /issues/1')).state === 'closed')
  expect((await run('task', 'add', '--issue', '2', '--launcher', 'script')).json.error.code).toBe('not_an_issue')
}, 240_000)

test("a stacked pull request follows a squash made on Gitea, and a person's own pull request is taken up", async () => {
  const { host, operator, show, ada } = await onGitea('stack', 'a-token-that-was-revoked')
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const lower = await ada.land({ 'a.txt': rows({ 3: 'lower' }) })
  expect(lower.pull_request_error.code).toBe('auth_failed')
  await eventually(() => operator(`GET /branches/${lower.target_ref}`).catch(() => undefined))
  await operator('POST /pulls', { head: lower.target_ref, base: 'main', title: 'By hand' })
  vi.stubEnv('GITEA_TOKEN', gitea.token)
  await ada.call('meta_sync')
  expect((await show('BILL-42')).pull_requests).toMatchObject([{ number: 1 }])

  await host.operator.request('tasks.add', {
    tasks: [{ task: 'Show them', task_key: 'BILL-43', launcher: 'script', after: ['BILL-42'] }],
  })
  await ada.start('Show them', { task_key: 'BILL-43' })
  await ada.land({ 'a.txt': rows({ 3: 'upper' }) })
  expect((await operator('GET /pulls/2')).base.ref).toBe(lower.target_ref)
  await eventually(async () => (await operator('GET /pulls/1')).mergeable)
  await operator('POST /pulls/1/merge', { Do: 'squash' })
  await ada.call('meta_sync')
  expect((await show('BILL-42')).status).toBe('landed')
  await expect
    .poll(() => operator('GET /pulls/2'), { interval: 500 })
    .toMatchObject({ base: { ref: 'main' }, mergeable: true })
}, 240_000)
