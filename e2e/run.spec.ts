import { writeFiles } from '../src-main/testing/repo'
import { expect, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'

const SERVER = `
const port = process.env.SWARMDECK_PORT
if (require('node:fs').existsSync('broken')) throw new Error('The server is broken')
require('node:http').createServer((request, reply) => {
  console.log('GET ' + request.url)
  reply.end('shop')
}).listen(port, '127.0.0.1', () => console.log('\\x1b[32mReady\\x1b[0m on port ' + port))
`

test("a task's server is started, watched, opened and stopped", async ({ workbench, repo }) => {
  const { page, operator, app } = workbench
  repo.commit({ 'server.cjs': SERVER })
  const ada = await workbench.agent('ada')
  const { port, worktree } = await ada.start('Round the totals', { worktree: true })
  await workbench.show('tasks')
  await workbench.rows('Tasks').filter({ hasText: 'Round the totals' }).click()
  await page.getByRole('tab', { name: 'Run' }).click()
  const panel = page.getByRole('tabpanel')
  await expect(panel).toContainText('There is no command to run')
  await workbench.shot('run-none')

  repo.commit({ 'swarmdeck.yaml': JSON.stringify({ worktree: { run: [process.execPath, 'server.cjs'] } }) })
  await operator.request('settings.trust', {})
  const browse = panel.getByRole('button', { name: `Open localhost:${port}` })
  await expect(browse).toBeDisabled()
  await panel.getByRole('button', { name: 'Start' }).click()
  const output = panel.getByRole('group', { name: 'Output' })
  await expect(output).toHaveText(`Ready on port ${port}`)
  await app!.evaluate(({ shell }) => {
    shell.openExternal = async (url) => {
      await fetch(`${url}from-the-browser`)
    }
  })
  await browse.click()
  await expect(output).toContainText('GET /from-the-browser')
  await workbench.shot('run-running')
  await checkAccessibility(page, 'a running server')

  await panel.getByRole('button', { name: 'Stop' }).click()
  await expect(panel).toContainText('It was stopped.')
  await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow('fetch failed')
  writeFiles(worktree, { broken: '' })
  await panel.getByRole('button', { name: 'Start' }).click()
  await expect(panel).toContainText('It ended with exit status 1.')
  await expect(output).toContainText('The server is broken')
  await workbench.shot('run-failed')
})
