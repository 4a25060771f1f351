import { expect, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'
import { recordAlerts } from './fixtures/desktop'
import { HOOKED_FILES, hookedAgents } from './fixtures/hooked-agents'
import type { Workbench } from './fixtures/workbench'

test.beforeEach(({ repo }) => void repo.commit(HOOKED_FILES))

const PERMIT = { kind: 'permit' }
const requestIn = ({ page }: Workbench) => page.getByRole('region', { name: /^Request of/ })
const waiting = async ({ operator }: Workbench) =>
  (await operator.request('permissions.list', {})).map(({ summary }) => summary)

test('requests are answered by keyboard, and no key meets a request that was not opened', async ({ workbench }) => {
  const { page } = workbench
  const [ada] = await hookedAgents(workbench, 1)
  const request = requestIn(workbench)
  const answers = []
  for (const command of ['one', 'two', 'three', 'four', 'five']) {
    answers.push(ada!.askToRun(command))
    await expect(workbench.rows('Permission requests')).toHaveCount(answers.length)
    if (command === 'one') await workbench.shot('permission-one')
  }
  await page.keyboard.press('y')
  await workbench.show('calls')
  await page.keyboard.press('Shift+A')
  await expect(request.locator('pre')).toHaveText('one')
  expect(await waiting(workbench)).toHaveLength(5)

  await ada!.post('permission.replied', { requestID: 'one' })
  await expect(request).toContainText('Ended elsewhere')
  await page.keyboard.press('y')
  await page.keyboard.press('j')
  await expect(request.locator('pre')).toHaveText('two')
  await page.keyboard.type('yyd')
  expect(await answers[1]).toEqual(PERMIT)
  await expect(request).toContainText('Allowed')
  await page.keyboard.press('y')
  await workbench.shot('permission-answered')

  await page.keyboard.press('j')
  await page.keyboard.press('Shift+D')
  await expect(page.getByRole('dialog')).toContainText('Run three')
  await page.keyboard.type('Try a dry run\n')
  expect(await answers[2]).toEqual({ kind: 'deny', text: expect.stringContaining('Try a dry run') })
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.keyboard.press('j')
  await expect(request.locator('pre')).toHaveText('four')
  await page.keyboard.press('d')
  expect(await answers[3]).toMatchObject({ kind: 'deny' })
  expect(await waiting(workbench)).toEqual(['Run five'])
})

test('a second click does nothing, and an allowance holds until it is forgotten', async ({ workbench }) => {
  const { page } = workbench
  const [ada, bo] = await hookedAgents(workbench, 2)
  const request = requestIn(workbench)
  const first = ada!.askToRun('npm test')
  await expect(request).toContainText('script-1 asks to run a command')
  const second = bo!.askToRun('npm publish')
  await expect(workbench.rows('Permission requests')).toHaveCount(2)

  const always = request.getByRole('button', { name: 'Allow for the workspace' })
  await always.dblclick()
  expect(await first).toEqual(PERMIT)
  await expect(always).toBeDisabled()
  expect(await bo!.askToRun('npm test')).toEqual(PERMIT)
  expect(await waiting(workbench)).toEqual(['Run npm publish'])
  await request.getByRole('button', { name: 'Next request' }).click()
  await request.getByRole('button', { name: 'Deny', exact: true }).click()
  expect(await second).toMatchObject({ kind: 'deny' })
  await expect(page.getByText('Nothing needs you.')).toBeVisible()

  await page.getByRole('button', { name: '1 allowance' }).click()
  await workbench.shot('allowances')
  await page.getByRole('button', { name: /^Forget.*npm test/ }).click()
  await expect(page.getByRole('dialog')).toContainText('Nothing yet')
  await page.getByRole('button', { name: 'Done' }).click()
  void ada!.askToRun('npm test')
  await expect(request.locator('pre')).toHaveText('npm test')
})

test('a long command and a big diff are shown whole, and as text', async ({ workbench }) => {
  const [ada, bo] = await hookedAgents(workbench, 2)
  const request = requestIn(workbench)
  const rows = workbench.rows('Permission requests')
  const command = `echo '<img src=x onerror=alert(1)>' \u202e && ${'npx vitest run src/billing/totals.test.ts && '.repeat(60)}rm -rf build`
  const added = Array.from({ length: 900 }, (_, index) => `+export const rate${index} = ${index}`)
  void ada!.askToRun(command)
  await expect(request).toContainText("echo '<img src=x onerror=alert(1)>' \\u202e")
  await expect(request).toContainText('rm -rf build')
  void bo!.askToEdit(
    'src/rates.ts',
    ['--- src/rates.ts', '+++ src/rates.ts', '@@ -1 +1,900 @@', '-old', ...added].join('\n'),
  )
  await expect(rows).toHaveCount(2)
  for (const name of ['api', 'web', 'docs', 'cli', 'shop', 'mail']) void ada!.askToRun(`npm run build -w ${name}`)
  await expect(rows).toHaveCount(8)
  await workbench.shot('permission-long-command')

  await rows.filter({ hasText: 'src/rates.ts' }).click()
  await expect(request).toContainText('+900')
  await expect(request.getByRole('button', { name: 'Allow', exact: true })).toBeInViewport()
  await workbench.shot('permission-big-diff')
  await checkAccessibility(workbench.page, 'A request for permission')
})

test('a request that waits long is no stuck call', async ({ workbench }) => {
  const [ada, bo] = [(await hookedAgents(workbench, 1))[0]!, await workbench.agent('bo')]
  void ada.askToRun('one')
  await expect(requestIn(workbench)).toBeVisible()
  void bo.call('meta_exec', { command: ['sleep', '600'] }).catch(() => {})
  await expect
    .poll(
      async () =>
        (await workbench.operator.request('calls.list', { filter: 'tool:meta_exec status:running' })).matching,
    )
    .toBe(1)
  await workbench.skipTime(120_000)
  await expect(workbench.rows('Needs you')).toHaveText([/Stuck.*meta_exec/])
})

test('each request makes one notification, which leads to it', async ({ workbench }) => {
  const desktop = await recordAlerts(workbench.app!)
  const [ada] = await hookedAgents(workbench, 1)
  await workbench.show('calls')
  void ada!.askToRun('one')
  await expect.poll(desktop.alerts).toEqual({ badge: 1, texts: ['one'] })
  await ada!.spend(10, 10)
  void ada!.askToRun('two <b>')
  await expect.poll(desktop.alerts).toEqual({ badge: 2, texts: ['one', 'two  b '] })
  await desktop.click(1)
  await expect(requestIn(workbench).locator('pre')).toHaveText('two <b>')
})
