import fs from 'node:fs'
import path from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { TestAgent } from '../src-main/testing/agent'
import { writeFiles } from '../src-main/testing/repo'
import { expect, test } from './fixtures'
import type { Box } from './fixtures/box'

const MANIFEST = `projects:
  schema: { tags: [backend, core] }
  api: { tags: backend, depends_on: [schema], provides: [http] }
  web: { tags: frontend, depends_on: [http, design-system] }
  design-system: { tags: frontend }
  worker: { tags: backend, depends_on: [schema, api] }
  handbook: { tags: docs, depends_on: [shema] }
  mobile: { tags: frontend, depends_on: [http] }
`
const BATCHED = ['schema', 'api', 'web']
// It changes three projects, and hangs in the last.
const BATCH = {
  projects: BATCHED,
  atomic: true,
  command: [
    'sh',
    '-c',
    'echo bumped > README; git commit -am Bump; echo x > new; test "${PWD##*/}" != web || sleep 600',
  ],
}

function layOut(box: Box) {
  const root = path.join(box.root, 'acme')
  writeFiles(root, { '.meta.yaml': MANIFEST })
  const repo = (name: string) => box.repo(`acme/${name}`, { README: `${name}\n` })
  for (const name of ['design-system', 'worker', 'handbook']) repo(name)
  const [schema, api, web] = [repo('schema'), repo('api'), repo('web')]
  const state = () => [schema, api, web].map((one) => one.git('status', '--porcelain=v2', '--branch'))
  const reachesWeb = () => expect.poll(() => fs.existsSync(path.join(web.dir, 'new'))).toBe(true)
  return { root, schema, api, web, state, reachesWeb }
}

test('cancelling an atomic batch puts its three projects back', async ({ open, box }) => {
  const { root, schema, state, reachesWeb } = layOut(box)
  const before = state()
  const workbench = await open(root)
  const { page } = workbench
  await workbench.show('calls')
  const answer = (await workbench.agent('ada')).try('meta_batch_execute', BATCH)
  await reachesWeb()
  const row = workbench.rows('Calls').filter({ hasText: 'meta_batch_execute' })
  await row.getByText('meta_batch_execute').click()
  await row.getByRole('button', { name: 'Cancel' }).click()

  const details = page.getByRole('region', { name: 'Call details' })
  await expect(details.getByRole('listitem').filter({ hasText: 'Restored' })).toHaveCount(3)
  expect(state()).toEqual(before)
  for (const { stash } of (await answer).rollback.restored)
    await expect(details).toContainText(`git stash apply ${stash}`)
  await workbench.shot('repositories-rollback')
  await details.getByRole('button', { name: 'Bring back…' }).first().click()
  await page.getByRole('button', { name: 'Bring it back' }).click()
  await expect.poll(() => fs.existsSync(path.join(schema.dir, 'new'))).toBe(true)
  expect(schema.show('README')).toBe('bumped\n')
})

test('a batch that a crash cut short is offered for rollback', async ({ open, box }) => {
  const { root, state, reachesWeb } = layOut(box)
  const before = state()
  const host = await box.serve(root)
  const [{ token }] = await box.cli(root, 'agent', 'add', 'ada')
  const ada = new TestAgent('ada', token)
  await ada.connect(host.mcp_url)
  ada.try('meta_batch_execute', BATCH).catch(() => {})
  await reachesWeb()
  await host.end('SIGKILL')
  await ada.client.close()
  expect(await box.cli(root, 'batch', 'list')).toMatchObject([{ agent: 'ada', projects: BATCHED }])

  const workbench = await open(root)
  const { page } = workbench
  await page.getByRole('button', { name: 'Roll back…' }).click()
  await workbench.shot('repositories-interrupted')
  await page.getByRole('button', { name: 'Roll back', exact: true }).click()
  await expect(page.getByText('An atomic batch was cut short.')).toBeHidden()
  expect(state()).toEqual(before)

  await workbench.show('calls')
  const interrupted = workbench.rows('Calls').filter({ hasText: 'meta_batch_execute' })
  await expect(interrupted.locator('.number')).toHaveText('–')
  await interrupted.click()
  const details = page.getByRole('region', { name: 'Call details' })
  await expect(details).toContainText('Began')
  await expect(details).not.toContainText(', took')
})

test('a rollback that failed is offered again, with its reason', async ({ open, box }) => {
  const { root, api, state } = layOut(box)
  const before = state()
  const workbench = await open(root)
  const { page } = workbench
  const command = ['sh', '-c', 'echo bumped > README; touch .git/index.lock; false']
  await (await workbench.agent('ada')).try('meta_batch_execute', { projects: ['api'], atomic: true, command })
  const bar = page.getByText('An atomic batch could not be rolled back.')
  await expect(bar).toBeVisible()
  await page.getByRole('button', { name: 'Roll back…' }).click()
  await expect(page.getByRole('dialog')).toContainText('index.lock')
  fs.rmSync(path.join(api.dir, '.git/index.lock'))
  await page.getByRole('button', { name: 'Roll back', exact: true }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(bar).toBeHidden()
  expect(state()).toEqual(before)
})

test('the list follows the disk, takes queries, and acts on a selection', async ({ open, box }) => {
  const { root, api, web, schema } = layOut(box)
  const upstream = box.repo('upstream', { README: '' })
  schema.git('remote', 'add', 'origin', upstream.dir)
  schema.git('fetch')
  schema.git('checkout', '-B', 'main', '--track', 'origin/main')
  upstream.commit({ 'orders.sql': '' }, 'Add the orders table')
  const workbench = await open(root)
  const { page } = workbench
  await workbench.show('repositories')
  const rows = workbench.rows('Projects')
  const row = (name: string) => rows.filter({ has: page.getByText(name, { exact: true }) })
  await expect(row('api')).toContainText('Clean')
  await expect(row('mobile')).toContainText('Not cloned')
  await expect(page.getByText('handbook depends on "shema"')).toBeVisible()

  api.write({ README: 'edited', 'src/orders.ts': '' })
  web.git('switch', '--create', 'feature/checkout')
  await expect(row('api')).toContainText('2 files')
  await expect(row('web')).toContainText('feature/checkout')
  await expect(row('schema')).toContainText('In step')
  fs.renameSync(upstream.dir, `${upstream.dir}.away`)
  await page.getByRole('button', { name: 'Fetch all' }).click()
  await expect(page.getByText('It failed in schema.')).toBeVisible()
  await expect(row('schema')).toContainText('Not known')
  fs.renameSync(`${upstream.dir}.away`, upstream.dir)
  await page.getByRole('button', { name: 'Fetch all' }).click()
  await expect(row('schema').getByRole('img', { name: '0 ahead, 1 behind' })).toBeVisible()
  await workbench.shot('repositories-list')
  await row('schema').click()
  await page.getByRole('button', { name: 'Pull 1' }).click()
  await expect(page.getByRole('region', { name: 'Project details' })).toContainText('Add the orders table')
  await row('api').click()
  await workbench.shot('repositories-details')
  await page.getByRole('button', { name: 'Pull 1' }).click()
  await expect(page.getByText('1 skipped. Its branch has no upstream to pull from.')).toBeVisible()
  await page.getByRole('button', { name: 'Close details' }).click()

  const filter = page.getByRole('textbox', { name: 'Filter' })
  await filter.fill('tag:backend OR dirty:true')
  await expect(page.getByText('"OR" is not supported')).toBeVisible()
  await expect(page.getByRole('button', { name: /^Pull/ })).toBeDisabled()
  await filter.fill('tag:frontend')
  await expect(rows).toHaveText([/web/, /design-system/, /mobile/])
  await row('web').click()
  await row('mobile').click({ modifiers: ['Shift'] })
  await workbench.show('calls')
  await workbench.show('repositories')
  await expect(page.getByRole('button', { name: 'Pull 3' })).toBeVisible()
  await row('web').click()
  await page.getByRole('button', { name: 'Close details' }).click()
  await filter.fill('tag:backend AND dirty:false')
  await expect(rows).toHaveText([/schema/, /worker/])
  await page.getByRole('button', { name: 'Run in 2…' }).dblclick()
  await page.keyboard.type('echo "in ${PWD##*/}"')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('group', { name: /^Output of/ })).toHaveText(['in schema', 'in worker'])
})

test('the graph lights up what a change to a project affects', async ({ open, box }) => {
  const workbench = await open(layOut(box).root)
  const { page } = workbench
  await workbench.show('repositories')
  await page.getByRole('button', { name: 'Graph' }).click()
  await page.getByRole('group', { name: 'Dependency graph' }).getByRole('button', { name: 'schema' }).click()
  await expect(page.locator('[data-impact=direct]')).toHaveText(['api', 'worker'])
  await expect(page.locator('[data-impact=transitive]')).toHaveText(['web', 'mobile'])
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([])
  await workbench.shot('repositories-graph')
})
