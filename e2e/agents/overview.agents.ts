import fs from 'node:fs'
import path from 'node:path'
import { expect, shell, test } from './rig'
import { launchTrusted } from './rig/trusted'

test('a request for permission is answered from the Overview', async ({ rig, repo, program, open }) => {
  test.skip(program !== 'claude', 'The window is the same for every program.')
  const workbench = await open(repo.dir)
  const agent = await launchTrusted(rig, 'Make a mark')
  const command = `node -e "require('fs').writeFileSync('mark.txt', '')"`
  const played = agent.play(shell(command))

  const request = workbench.page.getByRole('region', { name: /^Request of/ })
  await expect(request.locator('pre')).toHaveText(command)
  const mark = path.join(await agent.worktree(), 'mark.txt')
  expect(fs.existsSync(mark)).toBe(false)
  await workbench.shot('permission-of-claude')
  await request.getByRole('button', { name: 'Allow', exact: true }).click()
  await played
  expect(fs.existsSync(mark)).toBe(true)
  await expect(workbench.page.getByText('Nothing needs you.')).toBeVisible()
})
