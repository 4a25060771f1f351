import path from 'node:path'
import { GITHUB_TOKEN, GithubStandIn } from '../src-main/testing/github'
import { TestRepo } from '../src-main/testing/repo'
import { SCRIPTED_SETTINGS } from '../src-main/testing/scripted-launcher'
import { expect, test } from './fixtures'

test('an issue becomes a task, whose pull request is followed and merged from its screen', async ({
  box,
  repo,
  open,
}) => {
  const remote = new TestRepo(path.join(box.root, 'remote.git'))
  const github = await new GithubStandIn(remote).start()
  box.atEnd(() => github.stop())
  process.env.GH_ENTERPRISE_TOKEN = GITHUB_TOKEN
  repo.commit({ 'swarmdeck.yaml': `remote: origin\nforge: github\nforge_url: ${github.site}\n${SCRIPTED_SETTINGS}` })
  repo.git('clone', '--quiet', '--bare', '.', remote.dir)
  repo.git('config', `url.${remote.dir}.insteadOf`, 'git@github-work:acme/shop.git')
  repo.git('remote', 'add', 'origin', 'git@github-work:acme/shop.git')
  const issue = { title: 'Please edit the draft and land it', body: 'The totals are off by a cent.', state: 'open' }
  github.issues.push({ ...issue, number: 12, html_url: `${github.site}/acme/shop/issues/12` })
  await box.cli(repo.dir, 'trust')
  const workbench = await open(repo.dir)
  const { page } = workbench

  await workbench.show('tasks')
  await page
    .getByRole('button', { name: /^Add (a )?tasks?/ })
    .first()
    .click()
  const dialog = page.getByRole('dialog')
  for (const number of ['11', '#12']) {
    await dialog.getByLabel('Issue').fill(number)
    await dialog.getByLabel('Issue').press('Enter')
    await expect(dialog).toContainText(number === '11' ? 'GitHub answered 404' : 'will close #12')
  }
  await expect(dialog.getByRole('textbox', { name: 'Task' })).toHaveValue(/off by a cent/)
  await dialog.getByRole('combobox').first().selectOption('script')
  await workbench.shot('pull-request-issue')
  await dialog.getByRole('button', { name: 'Add', exact: true }).click()

  await page.getByRole('tab', { name: 'Pull request' }).click()
  const tab = page.getByRole('group', { name: 'Pull request' })
  await expect(tab).toContainText('Pull request #1')
  const { body, head } = github.pulls[0]
  expect(body).toMatch(/^Closes #12/)
  github.add(`/commits/${head.sha}/check-runs`, {
    name: 'test',
    conclusion: 'failure',
    html_url: github.site,
    output: { title: '2 failed' },
  })
  github.add(`/commits/${head.sha}/status`, { context: 'lint', state: 'success' })
  github.add('/pulls/1/reviews', { state: 'CHANGES_REQUESTED', body: 'Not <b>yet</b>' })
  github.add('/pulls/1/comments', { body: 'Only half?', path: 'draft.txt', line: 1 })
  await tab.getByRole('button', { name: 'Sync now' }).click()
  await expect(tab.getByRole('list', { name: 'Checks on the forge' })).toContainText('test 2 failed')
  await expect(tab.getByRole('list', { name: 'Comments' })).toContainText('Not <b>yet</b>')
  await workbench.shot('pull-request-open')

  github.token = 'another'
  await tab.getByRole('button', { name: 'Sync now' }).click()
  const bar = page.getByRole('alert').filter({ hasText: 'The forge cannot be asked' })
  await expect(bar).toBeVisible()
  await expect(page.locator('body')).not.toContainText(GITHUB_TOKEN)
  await workbench.shot('pull-request-refused')
  github.token = GITHUB_TOKEN
  await bar.getByRole('button', { name: 'Sync now' }).click()
  await expect(bar).toBeHidden()

  await page.getByRole('button', { name: 'Merge #1' }).click()
  await expect(dialog).toContainText('Not passed: test')
  await workbench.shot('pull-request-merge')
  await dialog.getByRole('button', { name: 'Merge', exact: true }).click()
  await expect(page.getByText('Its pull request #1 was merged into main.').first()).toBeVisible()
  expect(remote.show('draft.txt')).toBe('half done\n')
})
