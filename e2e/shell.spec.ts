import type { Locator } from '@playwright/test'
import { expect, test } from './fixtures'

/** A person's double click, whose second click comes only when the first has had its effect. */
async function slowDoubleClick(target: Locator, effect: () => Promise<void>) {
  const { mouse } = target.page()
  await target.click()
  await effect()
  await mouse.down({ clickCount: 2 })
  await mouse.up({ clickCount: 2 })
}

test('the palette and the keys reach views and commands', async ({ workbench }) => {
  const { page } = workbench
  await page.keyboard.press('g')
  await page.keyboard.press('c')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Calls')
  await page.keyboard.press('ControlOrMeta+k')
  await workbench.shot('palette')
  await page.getByRole('combobox', { name: 'Command palette' }).fill('pause every')
  await page.keyboard.press('Enter')
  await expect(page.getByText('Everything is paused.')).toBeVisible()
  expect(await workbench.operator.request('pause.get', {})).toEqual({ paused: true })
  await page.keyboard.press('ControlOrMeta+Shift+p')
  await expect(page.getByText('Everything is paused.')).toBeHidden()
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Cancel the selected calls')
  await workbench.shot('keys')
  const everywhere = page.locator('.keys-help > *').filter({ has: page.getByText(/^(Go to|Swarm|Window)$/) })
  const keys = await everywhere.locator('.row > :last-child').allTextContents()
  expect(keys.length).toBeGreaterThan(10)
  expect(keys).toEqual([...new Set(keys)])
})

test('a token stays in sight after a double click, another tab and another token', async ({ workbench }) => {
  const { page } = workbench
  await page.getByRole('main').getByRole('button', { name: 'Connect an agent' }).dblclick()
  const dialog = page.getByRole('dialog')
  for (const name of ['ada', 'bo']) {
    await dialog.getByRole('button', { name: 'By command' }).click()
    await dialog.getByRole('button', { name: 'By address and token' }).click()
    await dialog.getByLabel('Agent name').fill(name)
    await dialog.getByRole('button', { name: 'Make a token' }).dblclick()
    await expect(dialog).toContainText(`the token of ${name}`)
  }
  await page.mouse.click(2, 2)
  await page.keyboard.press('ControlOrMeta+k')
  await expect(dialog.getByText(/^Copy it now/)).toHaveText([/of bo/, /of ada/])
  expect((await workbench.operator.request('calls.list', { filter: 'tool:agents.add' })).matching).toBe(2)
  await workbench.shot('connect-tokens')
})

test('the second click of a double click neither undoes a pause nor opens what a dialog hid', async ({ workbench }) => {
  const { page, operator } = workbench
  for (const name of 'abcdefgh')
    await (await workbench.agent(name)).call('ask_operator', { text: `Is ${name} right?`, wait_s: 0 })
  const dialog = page.getByRole('dialog')
  const closed = () => expect(dialog).toBeHidden()
  for (const name of ['Cancel', 'Answer']) {
    await workbench.rows('Needs you').first().getByRole('button', { name: 'Answer' }).click()
    await dialog.getByRole('textbox').fill('Yes')
    await slowDoubleClick(dialog.getByRole('button', { name }), closed)
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Overview')
    await expect(workbench.rows('Needs you').and(page.locator('[aria-selected=true]'))).toHaveCount(0)
  }

  const paused = () => expect(page.getByRole('button', { name: 'Resume everything' })).toBeVisible()
  await slowDoubleClick(page.getByRole('button', { name: 'Pause everything' }), paused)
  await workbench.show('calls')
  await expect(workbench.rows('Calls').filter({ hasText: 'pause.set' })).toHaveCount(1)
  expect(await operator.request('pause.get', {})).toEqual({ paused: true })
})

test('settings are shown before they are trusted, and only the version that was read', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': 'worktree:\n  setup: [npm, ci]\n' })
  const workbench = await open(repo.dir)
  const { page } = workbench
  const dialog = page.getByRole('dialog', { name: 'Trust this swarmdeck.yaml?' })
  const review = page.getByRole('button', { name: 'Review…' })
  const trust = dialog.getByRole('button', { name: 'Trust this version' })
  await expect(page.getByText('Lands wait until you trust it.')).toBeVisible()
  await review.click()
  await expect(dialog).toContainText('setup: [npm, ci]')
  await trust.click()
  await expect(review).toBeHidden()

  repo.write({ 'swarmdeck.yaml': 'worktree:\n  setup: [make]\n' })
  await review.click()
  await expect(dialog).toContainText(/Since the version that you trusted.*npm, ci.*make/s)
  await workbench.shot('trust')
  repo.write({ 'swarmdeck.yaml': 'worktree:\n  setup: [unread]\n' })
  await trust.click()
  await expect(dialog.getByRole('alert')).toContainText('has changed since you read it')
  expect((await workbench.operator.request('settings.state', {})).trusted_text).toContain('npm, ci')
})
