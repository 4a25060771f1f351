import { expect, test } from './fixtures'

test(
  'a browser gets the same workbench, and finds a restarted host again',
  { tag: '@browser' },
  async ({ workbench, box, repo }) => {
    const { page } = workbench
    expect(page.url()).not.toContain('code=')
    const ada = await workbench.agent('ada')
    const answer = ada.try('meta_exec', { command: ['sleep', '600'] })
    await workbench.show('calls')
    await page.reload()
    await workbench.rows('Calls').getByRole('button', { name: 'Cancel' }).click()
    expect((await answer).error.code).toBe('cancelled')

    await box.cli(repo.dir, 'stop')
    await expect(page.getByRole('alert')).toContainText('The host is lost')
    await box.serve(repo.dir)
    await expect(page.getByRole('alert')).toBeHidden()
    await workbench.connect()
    await (await workbench.agent('bo')).call('read_file', { path: 'src/b.txt' })
    await expect(workbench.rows('Calls').last()).toContainText('src/b.txt')
  },
)

test('what is sent to a slow host outlasts Hide and another tab', { tag: '@browser' }, async ({ workbench }) => {
  const { page, operator } = workbench
  const dialog = page.getByRole('dialog')
  const { pid } = await operator.request('host.info', {})
  const whileFrozen = async (act: () => Promise<void>) => {
    process.kill(pid, 'SIGSTOP')
    await act().finally(() => process.kill(pid, 'SIGCONT'))
  }
  await page.getByRole('main').getByRole('button', { name: 'Connect an agent' }).click()
  await dialog.getByRole('button', { name: 'By address and token' }).click()
  await dialog.getByLabel('Agent name').fill('ada')
  await whileFrozen(async () => {
    await dialog.getByRole('button', { name: 'Make a token' }).click()
    await dialog.getByRole('button', { name: 'By command' }).click()
  })
  await dialog.getByRole('button', { name: 'By address and token' }).click()
  await expect(dialog).toContainText('the token of ada')
  await dialog.getByRole('button', { name: 'Done' }).click()

  await workbench.show('agents')
  await page.getByRole('button', { name: 'Message all' }).click()
  await whileFrozen(async () => {
    await page.keyboard.type('First\n')
    await dialog.getByRole('button', { name: 'Hide' }).click()
    await page.getByRole('button', { name: 'Message all' }).click()
    await page.keyboard.type('Second')
  })
  await expect(page.locator('.toast')).toContainText('ada')
  await expect(dialog.getByRole('textbox')).toHaveValue('Second')
})

test('an address opens the workbench once', { tag: '@browser' }, async ({ box, repo, browser }) => {
  const { ui_url } = await box.serve(repo.dir)
  const [first, second] = [await browser.newPage(), await browser.newPage()]
  await first.goto(ui_url)
  await expect(first).toHaveTitle('shop – Swarmdeck')
  await second.goto(ui_url)
  await expect(second.getByText('This address no longer opens the workbench')).toBeVisible()
})
