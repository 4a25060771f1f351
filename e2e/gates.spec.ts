import fs from 'node:fs'
import path from 'node:path'
import { expect, rows, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'

function check(script: string, gate: boolean) {
  return `checks:\n  - { name: test, gate: ${gate}, command: [sh, -c, ${JSON.stringify(script)}] }\n`
}

test('a gate is watched while it runs, and its failure is read', async ({ open, repo }) => {
  const go = path.join(repo.dir, '.git', 'go')
  const script = `echo 'Looking at src'; until test -e '${go}'; do sleep 0.05; done; ! grep -rn BROKEN src`
  const before = repo.commit({ 'swarmdeck.yaml': check(script, true) })
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.operator.request('settings.trust', {})
  const [bo, cy] = await workbench.agents('bo', 'cy')
  await workbench.show('queue')
  await expect(page.getByRole('list', { name: 'Branches' })).toContainText('Gated by test')

  const bad = bo.land({ 'src/a.txt': rows({ 3: 'BROKEN' }) }, { message: 'Round each total' })
  const output = page.getByRole('group', { name: 'Check output' })
  await expect(output).toHaveText('Looking at src')
  await expect(page.getByText(/^sh -c 'echo /)).toBeVisible()
  const good = cy.land({ 'src/b.txt': 'fine\n' }, { message: 'Show prices with tax' })
  await expect(page.getByRole('list', { name: 'Waiting' }).getByRole('listitem')).toHaveText([
    /Round each total.*Waiting for checks.*Its checks are running/,
    /Show prices with tax.*Waiting for checks.*ahead of it/,
  ])
  await workbench.shot('queue-running')
  await checkAccessibility(page, 'queue-running')
  fs.writeFileSync(go, '')
  const [failed, landed] = await Promise.all([bad, good])
  expect([failed.status, landed.status, repo.head('HEAD^')]).toEqual(['failed_checks', 'landed', before])
  await expect(page.getByText('Nothing is waiting to land.')).toBeVisible()
  await page.getByRole('list', { name: 'Checks' }).getByRole('button', { name: 'Failed' }).click()
  await expect(output).toContainText('src/a.txt:3:BROKEN')

  await workbench.show('overview')
  await workbench.rows('Needs you').getByRole('button', { name: 'failed its checks' }).click()
  await expect(page.getByRole('group', { name: 'Output of test' })).toContainText('src/a.txt:3:BROKEN')
  await workbench.shot('changesets-failed-checks')
})

test('a run on top of another says so, and so does one that is thrown away', async ({ open, repo }) => {
  const go = path.join(repo.dir, '.git', 'go')
  // Only the first land's own run can end before it is let go twice.
  const script = `until test -e '${go}' -a ! -e src/tax.txt -o -e '${go}-all'; do sleep 0.05; done; ! grep -rn BROKEN src`
  repo.commit({ 'swarmdeck.yaml': `${check(script, true)}gates_at_once: 2\n` })
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.operator.request('settings.trust', {})
  const [bo, cy] = await workbench.agents('bo', 'cy')
  await workbench.show('queue')
  const runs = page.getByRole('list', { name: 'Checks' }).getByRole('button')

  const bad = bo.land({ 'src/a.txt': rows({ 3: 'BROKEN' }) }, { message: 'Round each total' })
  await expect(runs).toHaveCount(1)
  const good = cy.land({ 'src/tax.txt': 'fine\n' }, { message: 'Show prices with tax' })
  await expect(runs).toHaveText([/Running.*Round each total/, /Running.*with tax” by cy, on top of 1 changeset/])
  await expect(page.getByRole('list', { name: 'Waiting' })).toContainText('on top of changesets that are still')
  fs.writeFileSync(go, '')
  expect((await bad).status).toBe('failed_checks')
  await runs.filter({ hasText: 'Thrown away' }).click()
  await expect(page.getByText('It was thrown away. A changeset in it failed its checks.')).toBeVisible()
  await expect(runs.filter({ hasText: 'Running' })).toHaveText(/with tax” by cy ·/)
  await workbench.shot('queue-thrown-away')
  fs.writeFileSync(`${go}-all`, '')
  expect((await good).status).toBe('landed')
})

test('the operator comments on a line, and approves', async ({ open, repo }) => {
  const go = path.join(repo.dir, '.git', 'go')
  const gate = check(`until test -e '${go}'; do sleep 0.05; done`, true)
  repo.commit({ 'swarmdeck.yaml': `${gate}review: { refs: [main], auto: [docs_only] }\n`, 'src/OWNERS': 'cy\n' })
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.operator.request('settings.trust', {})
  const [bo] = await workbench.agents('bo', 'cy')
  const files = { 'src/a.txt': rows({ 3: 'rounded' }), 'docs/totals.md': 'Totals are rounded.\n' }
  const { changeset } = await bo.land(files, { message: 'Round each total' })
  await workbench.rows('Needs you').getByRole('button', { name: 'is waiting for' }).click()
  const details = page.getByRole('region', { name: 'Changeset details' })
  await details.getByRole('button', { name: 'Comment on line 3' }).click()
  await page.keyboard.type('Say to how many places')
  await workbench.shot('review-comment')
  await checkAccessibility(page, 'review-comment')
  await details.getByRole('tab', { name: 'Review' }).click()
  await expect(details.getByRole('list', { name: 'Files in review' }).getByRole('listitem')).toHaveText([
    /src\/a.txt.*Needs cy or you/,
    /docs\/totals.md.*Only docs/,
  ])

  await details.getByRole('button', { name: 'Approve' }).click()
  await workbench.shot('review-approve')
  await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).dblclick()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(details).toContainText('is waiting for its checks')
  fs.writeFileSync(go, '')
  await expect(details).toContainText('bo landed on main')
  await expect(details.locator('.diff-below')).toContainText('Say to how many places')
  expect(repo.read('src/a.txt')).toBe(rows({ 3: 'rounded' }))
  expect((await bo.call('changeset_status', { changeset })).text).toContain('src/a.txt:3: Say to how many places')
})

test('the dialog that lands a task closes while the gate still runs, and does not land it twice', async ({
  open,
  repo,
}) => {
  const go = path.join(repo.dir, '.git', 'go')
  repo.commit({ 'swarmdeck.yaml': check(`until test -e '${go}'; do sleep 0.05; done`, true) })
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.operator.request('settings.trust', {})
  const bo = await workbench.agent('bo')
  const { worktree } = await bo.start('Round each total', { worktree: true })
  fs.writeFileSync(path.join(worktree, 'new.txt'), 'new\n')
  await workbench.show('tasks')
  await workbench.rows('Tasks').getByText('Round each total').first().click()
  const land = page.getByRole('button', { name: 'Land', exact: true })
  const dialog = page.getByRole('dialog')
  await land.click()
  await dialog.locator(land).click()
  await expect(dialog).toBeHidden()
  fs.writeFileSync(go, '')
  await expect(page.locator('.toast')).toContainText('bo landed on main')

  fs.rmSync(go)
  fs.writeFileSync(path.join(worktree, 'more.txt'), 'more\n')
  await expect(page.locator('.diff-file')).toContainText('more.txt')
  await land.click()
  const [{ task }] = await workbench.operator.request('tasks.list', {})
  const elsewhere = workbench.operator.request('tasks.land', { task })
  await expect(dialog).toContainText(/nothing to land now.*waiting for its checks/)
  await expect(dialog.locator(land)).toBeDisabled()
  fs.writeFileSync(go, '')
  await elsewhere
})

test('a red branch names its suspect, and a revert with a preview turns it green', async ({ open, repo }) => {
  repo.commit({ 'swarmdeck.yaml': check('! grep -rn BROKEN src', false) })
  fs.mkdirSync(path.join(repo.dir, '.git/hooks'), { recursive: true })
  fs.writeFileSync(path.join(repo.dir, '.git/hooks/pre-commit'), '#!/bin/sh\nexit 1\n', { mode: 0o755 })
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.operator.request('settings.trust', {})
  const hint = page.getByRole('status').filter({ hasText: 'Commit hooks do not run on lands' })
  await hint.getByRole('button', { name: 'Dismiss' }).click()
  const [bo, cy] = await workbench.agents('bo', 'cy')
  await bo.land({ 'src/a.txt': rows({ 3: 'BROKEN' }) }, { message: 'Round each total' })
  await bo.land({ 'src/b.txt': 'taxed\n' }, { message: 'Show prices with tax' })
  await cy.land({ 'src/a.txt': rows({ 3: 'BROKEN', 15: 'cy' }) })

  await workbench
    .rows('Needs you')
    .getByRole('button', { name: 'main is red: the check “test” has failed since bo’s land' })
    .click()
  await expect(page.getByText('skips pre-commit in this repository')).toBeVisible()
  await workbench.shot('queue-red')
  await checkAccessibility(page, 'queue-red')
  await page.getByRole('list', { name: 'Suspects' }).getByRole('button', { name: 'Round each total' }).click()
  await page.getByRole('region', { name: 'Changeset details' }).getByRole('button', { name: 'Revert' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.locator('.diff-code[data-kind=removed]')).toHaveText(['BROKEN'])
  await dialog.getByRole('button', { name: 'All by bo' }).click()
  await expect(dialog.locator('.diff-code[data-kind=removed]')).toHaveText(['BROKEN', 'taxed'])
  await workbench.shot('revert-preview')
  await checkAccessibility(page, 'revert-preview')
  await dialog.getByRole('button', { name: 'Revert 2 changesets' }).click()
  await expect(dialog).toBeHidden()
  await expect(page.getByText('Reverted 2 changesets', { exact: true })).toBeVisible()
  expect([repo.read('src/a.txt'), repo.read('src/b.txt')]).toEqual([rows({ 15: 'cy' }), rows()])
  await workbench.show('queue')
  await expect(page.getByRole('list', { name: 'Branches' })).toContainText('Green')
})

test('a gate for a project that does not exist is warned of, before and after it is trusted', async ({
  open,
  repo,
}) => {
  repo.commit({ 'swarmdeck.yaml': 'checks: [{ name: test, gate: true, command: ["false"], projects: [shop] }]\n' })
  const workbench = await open(repo.dir)
  const { page } = workbench
  const warning = 'The check "test" does not run for "shop": there is no such project. This workspace has ".".'
  await page.getByRole('button', { name: 'Review…' }).click()
  await expect(page.getByRole('dialog')).toContainText(warning)
  await page.getByRole('button', { name: 'Trust this version' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(page.getByText(warning)).toBeVisible()
  await workbench.shot('stray-project')
})
