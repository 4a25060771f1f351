import fs from 'node:fs'
import path from 'node:path'
import { call, edit, expect, read, rows, say, test, write } from './rig'
import { launchTrusted } from './rig/trusted'

const LAND = call('commit_and_land', { message: 'Change row 3', done: true })

test('after a restart, one click resumes the conversation in its worktree', async ({ rig, repo }) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'mine'))
  const { session } = await agent.view()
  await rig.restart()
  expect(await agent.view()).toMatchObject({ state: 'exited', need: 'resume', resumable: true })
  await expect.poll(() => agent.model.isAsked).toBe(false)

  await rig.operator.request('launches.continue', { launch: agent.launch, text: 'Land it now' })
  const { conversation } = await agent.model.asked()
  expect(conversation).toMatch(/Change row 3[^]*row 17[^]*Land it now/)
  expect(await agent.view()).toMatchObject({ session })
  await agent.play(LAND)
  expect(repo.show('src/a.txt')).toBe(rows({ 3: 'mine' }))
})

test('after a crash of the host, an unattended agent is resumed at once', async ({ rig, repo }) => {
  const agent = await rig.launch('Change row 3', { unattended: true })
  await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'mine'), read('src/b.txt'))
  await rig.restart('SIGKILL')
  await expect.poll(() => agent.model.requests.at(-1)!.conversation).toMatch(/Change row 3[^]*row 17[^]*started again/)
  await agent.play(LAND, say('Landed.'))
  expect(repo.show('src/a.txt')).toBe(rows({ 3: 'mine' }))
  await agent.becomes('exited')
  expect(await agent.view()).toMatchObject({ outcome: 'succeeded' })
})

const CONVERSATIONS: Record<string, string> = { claude: '.claude/projects', codex: '.codex/sessions' }

test('an answer goes on in the conversation that asked, or in a new one if that is lost', async ({
  rig,
  repo,
  box,
  program,
}) => {
  const task = await rig.addTask('T-1', 'Show prices', program)
  const answer = (text: string) => rig.operator.request('questions.answer', { id: 'T-1', text })
  const agent = await task.agent()
  await agent.play(call('ask_operator', { text: 'Which currency?' }), say('I wait.'))
  await agent.becomes('exited')
  await answer('Euros')
  expect((await agent.model.asked()).conversation).toMatch(/I wait\.[^]*The answer: Euros/)
  await agent.play(write('src/prices.txt', 'euros\n'), call('ask_operator', { text: 'With tax?' }), say('I wait.'))
  await agent.becomes('exited')

  const lost = CONVERSATIONS[program]
  if (lost) fs.rmSync(path.join(box.home, lost), { recursive: true })
  await answer('Without')
  const next = await task.agent()
  expect((await next.model.asked()).conversation).toContain('The answer: Without')
  expect(next.launch === agent.launch).toBe(lost === undefined)
  await next.play(read('src/prices.txt'), LAND, say('Landed.'))
  expect(repo.show('src/prices.txt')).toBe('euros\n')
})
