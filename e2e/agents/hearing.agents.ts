// What reaches a model while it works with its own tools.
import fs from 'node:fs'
import path from 'node:path'
import { call, edit, expect, read, rows, shell, test } from './rig'
import { launchTrusted } from './rig/trusted'

test('a conflict and a message reach the model with its own tools, once each', async ({ rig }) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  const bo = await rig.peer('bo')
  const { worktree } = await bo.start('Rewrite the third line', { worktree: true })
  await agent.play(read('src/a.txt'))
  fs.writeFileSync(path.join(worktree, 'src/a.txt'), rows({ 3: 'theirs' }))
  expect((await agent.play(edit('src/a.txt', 'row 3', 'mine'))).news).toContain('those of bo would not merge')

  await bo.call('send_message', { to: (await agent.view()).agent, text: 'Row three is mine' })
  const { news } = await agent.play(shell('wc -l src/b.txt'))
  expect(news).toMatch(/untrusted[^]*Row three is mine/)
  expect(news).not.toContain('would not merge')
  // The conflict counts as shown, so it stops nothing.
  expect((await agent.play(call('commit_and_land', { message: 'Change row 3' }))).news).toContain('landed')
  expect(rig.repo.show('src/a.txt')).toBe(rows({ 3: 'mine' }))

  const { events } = await rig.operator.request('events.list', {})
  expect(events.find(({ kind }) => kind === 'tool.edited')?.data.paths).toEqual(['src/a.txt'])
  expect(events.findLast(({ kind }) => kind === 'tool.ran')?.data.command).toContain('wc -l src/b.txt')
})

test("an edit under a claim, and a land past the operator's word, are each refused once", async ({ rig, repo }) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  const file = path.join(await agent.worktree(), 'src/a.txt')
  await agent.play(read('src/a.txt'))
  await (await rig.peer('bo')).start('Reorder the lines', { claims: ['src/a.txt'] })
  expect((await agent.play(edit('src/a.txt', 'row 3', 'mine'))).news).toContain('bo has claimed')
  expect(fs.readFileSync(file, 'utf8')).toBe(rows())
  await agent.play(edit('src/a.txt', 'row 3', 'mine'))
  expect(fs.readFileSync(file, 'utf8')).toBe(rows({ 3: 'mine' }))

  await rig.operator.request('messages.send', { to: [(await agent.view()).agent!], text: 'Think twice' })
  const land = call('commit_and_land', { message: 'Change row 3' })
  expect((await agent.play(land)).news).toMatch(/from the operator[^`]*Think twice/)
  expect(repo.show('src/a.txt')).toBe(rows())
  await agent.play(land)
  expect(repo.show('src/a.txt')).toBe(rows({ 3: 'mine' }))
})

test('long messages reach the model whole', async ({ rig }) => {
  const agent = await rig.launch('Change row 3', { unattended: true })
  await agent.model.asked()
  const to = [(await agent.view()).agent!]
  const texts = ['first', 'second', 'third'].map((word) => `${word} `.repeat(4000 / (word.length + 1)).trim())
  for (const text of texts) await rig.operator.request('messages.send', { to, text })
  const { conversation } = await agent.play(read('src/a.txt'), read('src/b.txt'), read('docs/c.txt'))
  expect(texts.map((text) => conversation.includes(text))).toEqual([true, true, true])
})
