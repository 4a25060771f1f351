import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { TestAgent } from '../src-main/testing/agent'
import { startPostgres } from '../src-main/testing/postgres'
import { TestRepo, writeFiles } from '../src-main/testing/repo'
import { expect, test } from './fixtures'
import type { Box } from './fixtures/box'

function giveRemote(box: Box, repo: TestRepo, settings = '') {
  const remote = path.join(box.root, 'remote.git')
  repo.commit({ 'swarmdeck.yaml': `remote: origin\n${settings}` })
  repo.git('clone', '--quiet', '--bare', '.', remote)
  repo.git('remote', 'add', 'origin', remote)
  return remote
}

test('freshness is shown, and refused credentials stay in sight until a sync works', async ({ box, repo, open }) => {
  const remote = giveRemote(box, repo, 'pull_requests: true')
  await box.cli(repo.dir, 'trust')
  const workbench = await open(repo.dir)
  const { page } = workbench
  await workbench.show('repositories')
  const row = workbench.rows('Projects').filter({ hasText: 'Workspace root' })
  await expect(row).toContainText('Never')

  const server = http.createServer((_, response) => response.writeHead(403).end())
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  box.atEnd(() => server.close())
  const address = `http://me:hunter2@127.0.0.1:${(server.address() as AddressInfo).port}/acme/shop.git`
  repo.git('remote', 'set-url', 'origin', address)
  await page.getByRole('button', { name: 'Sync now' }).click()
  const bar = page.getByRole('alert').filter({ hasText: 'The remote refused your credentials' })
  await expect(row).toContainText('Refused')
  await row.click()
  await expect(page.getByLabel('Project details')).toContainText('403')
  await expect(page.locator('body')).not.toContainText('hunter2')
  await workbench.shot('machines-refused')

  repo.git('config', `url.${remote}.insteadOf`, address)
  await bar.getByRole('button', { name: 'Sync now' }).click()
  await expect(bar).toBeHidden()
  await expect(row).not.toContainText(/Never|Refused/)

  const { compare_url } = await (await workbench.agent('ada')).land({ 'src/a.txt': 'new' })
  await workbench.show('changesets')
  await workbench.rows('Changesets').filter({ hasText: 'Change by ada' }).click()
  await expect(page.getByText(compare_url)).toBeVisible()
  await workbench.shot('machines-pull-request')
})

test("another machine's sessions are marked, and stay while the database is lost", async ({ box, repo, open }) => {
  const postgres = await startPostgres()
  box.atEnd(() => postgres.remove())
  const other = new TestRepo(path.join(box.root, 'other'))
  repo.git('clone', '--quiet', giveRemote(box, repo), other.dir)
  const callThis = (name: string) =>
    writeFiles(box.root, { 'state/settings.yaml': `database: ${postgres.url}\nmachine: ${name}` })
  callThis('laptop')
  const laptop = await box.serve(other.dir)
  const theirs = new TestAgent('ada', (await box.cli(other.dir, 'agent', 'add', 'ada'))[0].token)
  await theirs.connect(laptop.mcp_url)
  box.atEnd(() => theirs.client.close())
  await theirs.start('Split the billing module', { claims: ['src'], task_key: 'BILL-42' })

  callThis('desktop')
  await box.cli(repo.dir, 'trust')
  const workbench = await open(repo.dir)
  const { page } = workbench
  await (await workbench.agent('ada')).start('Round the totals', { paths: ['src/a.txt'] })
  await workbench.show('agents')
  const guest = workbench.rows('Agents').filter({ hasText: 'ada@laptop' })
  await guest.click()
  await expect(page.getByText('This is desktop, sharing with laptop (1 session)')).toBeVisible()

  postgres.stop()
  const bar = page.getByRole('alert').filter({ hasText: 'The shared database was lost' })
  await expect(bar).toBeVisible()
  await expect(guest).toContainText('Split the billing module')
  await expect(page.locator('body')).not.toContainText(postgres.password)
  await workbench.shot('machines-lost')
  postgres.start()
  await expect(bar).toBeHidden({ timeout: 30_000 })
})
