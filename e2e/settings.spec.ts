import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from './fixtures'

// The browser is the newer Chromium of the two, in which `scrollIntoView` answers with a promise.
test('a new workspace is set up in the window, and its settings are edited beside a change on disk @browser', async ({
  box,
  open,
}) => {
  const hold = path.join(box.root, 'hold')
  const script = `echo testing totals; while [ -e ${hold} ]; do sleep 0.1; done`
  const repo = box.repo('shop', {
    'package.json': JSON.stringify({ scripts: { test: script } }),
    '.gitignore': '.env\n',
  })
  repo.write({ '.env': 'MODE=dev\n' })
  fs.writeFileSync(hold, '')
  const workbench = await open(repo.dir)
  const { page } = workbench
  const button = (name: string) => page.getByRole('button', { name })
  const [text, trial] = [page.getByRole('dialog').getByRole('textbox'), page.getByRole('region', { name: 'Trial' })]
  await expect(button('Lands on main')).toBeVisible()
  await workbench.shot('settings-offer')

  await button('Set up…').click()
  await expect(text).toHaveValue(/command: \[npm, test\]/)
  await workbench.shot('settings-proposal')
  await button('Try the set-up and gate').click()
  await expect(trial).toContainText('testing totals')
  await workbench.shot('settings-trial')
  await button('Stop the trial').click()
  await expect.poll(() => repo.git('worktree', 'list').split('\n').length).toBe(1)
  fs.rmSync(hold)
  await button('Try the set-up and gate').click()
  await expect(trial).toContainText('The trial passed')
  await button('Save and trust').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(button('Set up…')).toBeHidden()
  expect(repo.read('swarmdeck.yaml')).toContain('gate: true')

  await button('Lands on main').click()
  await text.fill('target: main\nchekcs: []\n')
  await expect(page.getByRole('dialog')).toContainText('line 2: chekcs: unknown key')
  await expect(button('Save and trust')).toBeDisabled()
  await page.keyboard.press('Escape')
  await button('Lands on main').click()
  await expect(text).toHaveValue(/chekcs/)
  repo.git('branch', 'next')
  await text.fill('target: next\n')
  repo.write({ 'swarmdeck.yaml': `${repo.read('swarmdeck.yaml')}force: operator\n` })
  await expect(page.getByRole('dialog')).toContainText('has changed on disk')
  await expect(button('Save and trust')).toBeDisabled()
  await workbench.shot('settings-changed')
  await button('Keep my text').click()
  await button('Save and trust').click()

  await expect(page.getByText('Lands go to next. Last time they went to main.')).toBeVisible()
  await workbench.shot('settings-target')
  await button('That is right').click()
  await expect(button('That is right')).toBeHidden()
})

test('a dialog that breaks does not leave the window blank', async ({ workbench }) => {
  const { page } = workbench
  await page.getByRole('button', { name: 'Lands on main' }).click()
  await page.getByRole('dialog').getByRole('textbox').fill('checks: [{ name: test, gate: true, command: [git, log] }]')
  await page.evaluate(() => {
    Element.prototype.scrollIntoView = () => {
      throw new Error('Broken on purpose')
    }
  })
  await page.getByRole('button', { name: 'Try the set-up and gate' }).click()
  await expect(page.getByText('Broken on purpose')).toBeVisible()
  await page.getByRole('button', { name: 'Try again' }).click()
  await expect(page.getByRole('dialog').getByRole('textbox')).toHaveValue(/git, log/)
})
