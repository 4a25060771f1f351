// Questions to the operator, and budgets.
import { call, edit, expect, read, rows, say, test, withUsage } from './rig'
import { launchTrusted } from './rig/trusted'

const LAND = call('commit_and_land', { message: 'Change row 3', done: true })

test('an agent that has asked may rest, and the answer wakes it', async ({ rig }) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  const ask = call('ask_operator', { text: 'Which currency?' })
  const { news } = await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'mine'), ask)
  expect(news).toContain('No answer yet')
  await agent.play(say('I wait for the answer.'))
  await agent.becomes('idle')
  const [item, ...rest] = await rig.operator.request('attention.list', {})
  expect([item!.kind, rest]).toEqual(['question', []])
  await rig.operator.request('questions.answer', { id: item!.task!, text: 'Euros' })
  expect((await agent.model.asked()).news).toContain('The answer: Euros')
})

test.describe(() => {
  test.use({ settings: 'budget: { tokens_per_task: 50000 }\n' })

  test('a budget halts an unattended agent, which goes on in its conversation', async ({ rig, repo, program }) => {
    const task = await rig.addTask('T-1', 'Change row 3', program)
    const agent = await task.agent()
    await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'mine'))
    // The halt may come before the program's next request.
    void agent.play(withUsage(read('src/b.txt'), { input: 60_000, output: 100, cached: 0 })).catch(() => {})
    await agent.becomes('exited')
    expect(await task.show()).toMatchObject({ status: 'needs_you', need: 'budget' })
    await expect.poll(() => agent.model.isAsked).toBe(false)

    await rig.operator.request('budgets.extend', { task: 'T-1' })
    expect((await agent.model.asked()).conversation).toMatch(/Change row 3[^]*row 17[^]*started again/)
    await agent.play(LAND, say('Landed.'))
    expect(repo.show('src/a.txt')).toBe(rows({ 3: 'mine' }))
    await expect.poll(async () => (await task.show()).status).toBe('landed')
  })
})
