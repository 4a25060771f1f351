import fs from 'node:fs'
import path from 'node:path'
import { writeFiles } from '../src-main/testing/repo'
import { expect, test } from './fixtures'
import { hangingCommand, pidsIn } from './fixtures/programs'

test('an agent’s work and notices are shown, and it is messaged, stopped and revoked', async ({ workbench }) => {
  const { page } = workbench
  const [bo, cy] = await workbench.agents('bo', 'cy')
  await bo.start('Shorten the tokens', { claims: ['src/a.txt'] })
  await cy.start('<b>Log</b> each refresh', { paths: ['src/a.txt'] })
  await page.getByRole('button', { name: /^cy Working/ }).click()
  const details = page.getByRole('region', { name: 'Agent details' })
  await expect(details).toContainText('<b>Log</b> each refresh')
  await expect(details.getByRole('list', { name: 'Paths' })).toHaveText('src/a.txt')
  await details.getByRole('tab', { name: 'Told' }).click()
  await expect(details).toContainText('bo has claimed src/a.txt')

  await page.keyboard.press('m')
  await page.getByRole('textbox', { name: 'Message' }).fill('Wait for bo')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  expect((await cy.call('who')).notices).toMatchObject([{ level: 'message', untrusted: { text: 'Wait for bo' } }])
  await expect(details).toContainText('the operator wrote: Wait for bo')
  await workbench.shot('agents-told')

  const sleeping = cy.try('meta_exec', { command: ['sleep', '600'] })
  await expect(details).toContainText('1 call running')
  await details.getByRole('button', { name: 'Stop' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Stop' }).click()
  expect((await sleeping).error.code).toBe('cancelled')

  await details.getByRole('button', { name: 'Revoke' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click()
  await expect(workbench.rows('Agents')).toHaveText([/^boWorking/, /^cyRevoked/])
  await expect(cy.call('who')).rejects.toThrow()

  await details.getByRole('button', { name: 'the call' }).last().click()
  await expect(page.getByRole('region', { name: 'Call details' })).toContainText('task_start')
})

test('a silent call comes up on the overview, and is cancelled there', async ({ workbench }) => {
  const { page } = workbench
  const cy = await workbench.agent('cy')
  const sleeping = cy.try('meta_exec', { command: ['sleep', '600'] })
  await expect(page.getByRole('button', { name: /^cy Working/ })).toBeVisible()
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
  await workbench.skipTime(120_000)
  const row = workbench.rows('Needs you')
  await expect(row).toContainText('cy’s meta_exec has been silent for')
  await row.getByRole('button', { name: 'Cancel' }).click()
  expect((await sleeping).error.code).toBe('cancelled')
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
})

test('a failure that its agent was not there to hear comes up on the overview', async ({ workbench, box }) => {
  const cy = await workbench.agent('cy')
  const pidFile = path.join(box.root, 'pids')
  const answer = cy.try('meta_exec', { command: hangingCommand(pidFile) }).catch(() => {})
  const pids = await pidsIn(pidFile)
  await cy.client.close()
  await answer
  for (const pid of pids) process.kill(pid, 'SIGKILL')
  const row = workbench.rows('Needs you')
  await expect(row).toContainText('cy never heard that its meta_exec failed')
  await row.getByRole('button', { name: 'Dismiss' }).click()
  await expect(workbench.page.getByText('Nothing needs you.')).toBeVisible()
})

test('a worktree shows its live diff and disk use, and its edits are restored after it has gone', async ({
  workbench,
}) => {
  const { page } = workbench
  const ada = await workbench.agent('ada')
  const { worktree } = await ada.start('Rotate the keys', { worktree: true })
  await workbench.show('agents')
  await page.getByRole('button', { name: 'By worktree' }).click()
  const row = workbench.rows('Worktrees')
  await expect(row).toContainText(/\d (Ki)?B/)
  await row.getByText('ada', { exact: true }).click()
  const details = page.getByRole('region', { name: 'Agent details' })
  await workbench.shot('agents-worktree')
  await details.getByRole('tab', { name: 'Live diff' }).click()
  writeFiles(worktree, { 'keys.txt': 'rotated\n' })
  await expect(details.locator('.diff-code[data-kind=added]')).toHaveText('rotated')

  await ada.call('task_end')
  await row.getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByText('The edits are back in a worktree').first()).toBeVisible()
  const [restored] = (await workbench.operator.request('worktrees.list', {})).filter((each) => each.path)
  expect(fs.readFileSync(path.join(restored.path!, 'keys.txt'), 'utf8')).toBe('rotated\n')
})
