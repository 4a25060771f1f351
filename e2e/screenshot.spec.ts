import path from 'node:path'
import { root as project } from '../resources/setup/run.mjs'
import { expect, test } from './fixtures'
import { setTheme } from './fixtures/workbench'

const SHOP = {
  '.npmrc': 'offline=true\nupdate-notifier=false\n',
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
  'package-lock.json': JSON.stringify({ name: 'shop', lockfileVersion: 3, packages: { '': { name: 'shop' } } }),
  'src/cart.js': 'export const MAX_QUANTITY = 10\n',
  'src/search.js': 'export const search = (names, word) => names.filter((name) => name.includes(word))\n',
  'src/tax.js': 'const RATE = 0.19\n\nexport function taxOn(cents) {\n  return cents * RATE\n}\n',
  'src/tax.test.js': `import assert from 'node:assert'
import test from 'node:test'
import { taxOn } from './tax.js'

test('is 19% of the price', () => {
  assert.equal(taxOn(1000), 190)
})
`,
}
const TASKS = `- SHOP-1: Round the tax to whole cents
- SHOP-2: Allow 99 of an item in the cart
- SHOP-3: Ignore case in search`
const AGENT = [process.execPath, path.join(project, 'e2e/fixtures/guide-agent.mjs')]

test("the guide's steps land three tasks, and give its pictures", async ({ box, open }) => {
  const repo = box.repo('shop', SHOP)
  const workbench = await open(repo.dir)
  const { page } = workbench
  const dialog = page.getByRole('dialog')
  const press = (name: string) => page.getByRole('button', { name }).first().click()
  const picture = async (name: string, part: Pick<typeof dialog, 'screenshot'> = page) => {
    if (process.env.npm_lifecycle_event !== 'screenshot') return
    await page.mouse.move(0, 0)
    await expect(page.getByRole('tooltip')).toBeHidden()
    // The scratch folder stands for the reader's home.
    await page.getByText(box.root).evaluateAll((paths, scratch) => {
      for (const shown of paths) shown.textContent = shown.textContent.replace(scratch, '~')
    }, box.root)
    await part.screenshot({ path: path.join(project, `docs/images/${name}.png`) })
  }
  await page.setViewportSize({ width: 1280, height: 720 })
  await setTheme(page, 'light')

  await press('Set up…')
  const settings = dialog.getByRole('textbox')
  await expect(settings).toHaveValue(/command: \[npm, test\]/)
  await press('Try the set-up and gate')
  await expect(dialog).toContainText('The trial passed')
  await picture('set-up', dialog)
  await settings.fill(`${await settings.inputValue()}launchers: { scripted: { command: ${JSON.stringify(AGENT)} } }\n`)
  await press('Save and trust')
  await expect(dialog).toBeHidden()

  await press('Add tasks')
  await press('A list of tasks')
  await dialog.getByRole('textbox', { name: 'Tasks' }).fill(TASKS)
  await expect(dialog.getByLabel('Launcher')).toContainText('scripted')
  await picture('add-tasks', dialog)
  await press('Add 3 tasks')

  await expect(workbench.rows('Tasks')).toContainText(['Needs you', 'SHOP-1', 'Landed2'], { timeout: 90_000 })
  await workbench.show('overview')
  await expect(workbench.rows('Needs you')).toContainText(['Half a cent'])
  await picture('overview')

  await workbench.show('tasks')
  await workbench.rows('Tasks').filter({ hasText: 'SHOP-1' }).click()
  const screen = page.getByRole('region', { name: 'Task', exact: true })
  await expect(screen.locator('.xterm-rows')).toContainText('Ask the operator')
  await expect(screen.locator('.diff-file')).toHaveCount(2)
  await picture('task')
  await screen.getByLabel('Your answer').fill('Yes')
  await page.keyboard.press('Enter')
  await expect.poll(() => repo.git('log', '--format=%an').match(/scripted-\d/g)).toHaveLength(3)
  expect(repo.read('src/tax.js')).toContain('Math.round')
})
