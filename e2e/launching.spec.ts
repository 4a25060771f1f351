import { SCRIPTED_SETTINGS, leftBy } from '../src-main/testing/scripted-launcher'
import { expect, test } from './fixtures'
import { isAlive } from './fixtures/programs'

test('agents are started from a list: one is answered and lands, another is stopped', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS, '.mcp.json': '{"mcpServers":{"docs":{"command":"docs-server"}}}' })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  await workbench.show('tasks')
  await page.getByRole('button', { name: 'Add tasks' }).click()
  const dialog = page.getByRole('dialog', { name: 'Add tasks' })

  await dialog.getByRole('button', { name: 'Review' }).click()
  await page.getByRole('button', { name: 'Trust: docs' }).click()
  await expect(page.getByRole('button', { name: 'Withdraw trust: docs' })).toBeVisible()
  await workbench.shot('mcp-servers')
  await page.getByRole('button', { name: 'Done' }).click()

  await dialog.getByRole('button', { name: 'A list of tasks' }).click()
  await dialog
    .getByLabel('Tasks', { exact: true })
    .fill('- ask for a greeting and land it\n- edit a draft and hang\n- wait in the queue')
  await dialog.getByLabel('At work together').fill('2')
  await workbench.shot('add-dialog')
  await dialog.getByRole('button', { name: 'Add 3 tasks' }).click()

  const rows = workbench.rows('Tasks')
  const pane = page.getByRole('region', { name: /^Terminal of/ })
  await expect(rows).toContainText(['Needs you', 'ask for', 'Working', 'edit a draft', 'Queued', 'wait in'])
  await page.getByRole('button', { name: 'Terminals' }).click()
  await expect(pane).toContainText([/Working on ask/, /Working on edit/])
  await workbench.shot('terminals-grid')

  await page.getByRole('button', { name: 'List' }).click()
  await rows.getByText('ask for a greeting').click()
  await page.reload()
  await expect(pane.locator('.xterm-rows')).toContainText('What shall the greeting say?')
  await pane.getByRole('button', { name: 'Find' }).click()
  await page.keyboard.type('farewell')
  await expect(pane.getByRole('search')).toContainText('No match')
  await pane.getByLabel('Find in this terminal').fill('greeting')
  await expect(pane.getByRole('search')).not.toContainText('No match')
  await page.keyboard.press('Escape')
  await page.keyboard.type('good morning\n')
  await expect(pane.locator('.xterm-rows')).toContainText('landed')
  expect(repo.show('greeting.txt')).toBe('good morning\n')
  await workbench.show('tasks')
  await expect(rows).toContainText(['Landed', 'ask for', 'No change', 'wait in'])

  await rows.filter({ hasText: 'edit a draft' }).click()
  const pids: number[] = leftBy((await pane.getByRole('heading').textContent())!, 'pids')
  await pane.getByRole('button', { name: 'Stop' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Stop' }).click()
  await expect(pane).toContainText('The operator stopped it.')
  expect(pids.filter(isAlive)).toEqual([])
})

test('an automation is made, run, paused by its run, edited, resumed and deleted', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await workbench.show('automations')
  await expect(page.getByRole('heading', { name: 'Automations are off' })).toBeVisible()
  await operator.request('settings.trust', {})

  await page.getByRole('button', { name: 'New automation' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Prompt').fill('Look at the logs, then pause')
  await dialog.getByLabel('Cron expression').fill('0 3 1 13 *')
  await expect(dialog).toContainText('is not valid')
  await dialog.getByLabel('Cron expression').fill('0 3 1 1 *')
  await expect(dialog).toContainText('At 03:00, on day 1 of the month, only in January')
  await workbench.shot('automation-dialog')
  await dialog.getByRole('button', { name: 'Create' }).click()

  const details = page.getByRole('region', { name: 'Automation details' })
  await details.getByRole('button', { name: 'Run now' }).click()
  await expect(details.getByRole('group', { name: 'Output' })).toContainText('Working on Look at the logs')
  await expect(details).toContainText('Paused by its own run.')
  await workbench.shot('automations')

  await workbench.show('tasks')
  await expect(workbench.rows('Tasks')).toContainText(['No change', /(Look at the logs, then pause.*){2}/])
  for (const view of ['calls', 'timeline', 'agents', 'overview']) {
    await workbench.show(view)
    await expect(page.getByRole('main')).toContainText('Look at the logs')
    await expect(page.getByRole('main').getByText(/^auto_/)).toHaveCount(0)
  }

  await workbench.show('automations')
  await details.getByRole('button', { name: 'Edit' }).click()
  await dialog.getByLabel('Title').fill('Yearly look')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(workbench.rows('Automations')).toContainText([/Yearly look.*Paused/])
  await details.getByRole('button', { name: 'Resume' }).click()
  await expect(workbench.rows('Automations')).toContainText([/Active.*Next in/])
  await details.getByRole('button', { name: 'Delete' }).click()
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByRole('heading', { name: 'No automations yet' })).toBeVisible()
})
