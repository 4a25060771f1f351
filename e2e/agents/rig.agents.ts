// Each word of the scripts and each part of the rig, on each program. After a change of version, run these first.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import versions from '../../resources/setup/agent-versions.json' with { type: 'json' }
import { apiError, call, expect, read, say, shell, test, unsandboxedShell, usageLimit, withUsage, write } from './rig'
import { answeringDialogs } from './rig/dialogs'

test('even a login shell finds the tested version, and no other copy', ({ rig: { program } }) => {
  const { stdout } = spawnSync('bash', ['-lc', `type -ap ${program}; ${program} --version`], { encoding: 'utf8' })
  expect(stdout.trim().split('\n')).toEqual([
    path.join(process.env.PATH!, program),
    expect.stringContaining(versions[program].version),
  ])
})

test("each step runs the program's tool, and the model is sent the result", async ({ rig }) => {
  const agent = await rig.launch('Try each tool')
  await answeringDialogs(agent, async () => {
    const first = await agent.model.asked()
    expect(first.news).toContain('Try each tool')
    expect(first.system).toMatch(/You are/)
    expect(first.tools.length).toBeGreaterThan(3)

    await agent.play(write('new.txt', 'one\ntwo\n'))
    expect(fs.readFileSync(path.join(await agent.worktree(), 'new.txt'), 'utf8')).toBe('one\ntwo\n')
    expect((await agent.play(read('docs/c.txt'))).news).toContain('row 17')
    expect((await agent.play(call('context'))).news).toContain('new.txt')
    await agent.play(unsandboxedShell('git tag tried'))
    expect(rig.repo.git('tag')).toBe('tried')
    const last = await agent.play(shell('wc -l src/b.txt'))
    expect(last.news).toContain('20 src/b.txt')
    expect(last.news).not.toContain('row 17')
    expect(last.conversation).toContain('row 17')
  })
  fs.rmSync(path.join(await agent.worktree(), 'new.txt'))
  await agent.play(say('All four work.'))
  await agent.shows('All four work.')
  await agent.submit('One thing more')
  expect((await agent.model.asked()).news).toContain('One thing more')
})

test('the program shows an API error, and then a usage limit', async ({ rig }) => {
  const agent = await rig.launch('Meet errors')
  await answeringDialogs(agent, () => agent.play(apiError('Scripted refusal')))
  await agent.shows('Scripted refusal')
  await agent.submit('Try again')
  await agent.play(usageLimit())
  await agent.shows(/usage limit/i)
})

test('the program keeps the usage that the model reports', async ({ rig, box }) => {
  const agent = await rig.launch('Count tokens', { unattended: true })
  await agent.play(withUsage(read('src/a.txt'), { input: 9000, output: 4321, cached: 2000 }))
  await expect.poll(() => spawnSync('grep', ['-rqE', '"output(_tokens)?":4321', box.root]).status).toBe(0)
})

test('two agents follow their own scripts', async ({ rig }) => {
  const first = await rig.launch('Sort the invoices', { unattended: true })
  expect((await first.model.asked()).news).toContain('Sort the invoices')
  await (await rig.peer('plain-client')).start('Count the baskets')
  const second = await rig.launch('Count the baskets', { unattended: true })
  expect((await second.play(call('context'))).news).toContain('plain-client')
  expect(first.model.requests).toHaveLength(1)
})

test("the window shows the program's terminal", async ({ rig, repo, open }) => {
  const agent = await rig.launch('Say hello')
  await answeringDialogs(agent, () => agent.play(say('Hello from a script.')))
  const workbench = await open(repo.dir)
  await workbench.show('terminals')
  await expect(workbench.page.locator('.xterm-rows')).toContainText('Hello from a script.')
})
