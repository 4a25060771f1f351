import fs from 'node:fs'
import path from 'node:path'
import { apiError, call, expect, read, say, test, usageLimit, write } from './rig'

test.skip(({ program }) => program !== 'gemini')
test.use({
  settings: 'automations: true\nlaunch: { toolsets: [swarm, repos], args: { gemini: [--model=scripted-model] } }\n',
})

test("it asks before meta_exec and before changing its settings, and the user's hooks run", async ({ rig, box }) => {
  const file = path.join(box.home, '.gemini/settings.json')
  const hooks = { AfterTool: [{ hooks: [{ type: 'command', command: `touch ${box.root}/own-hook` }] }] }
  const settings = JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), hooks })
  fs.writeFileSync(file, settings)
  const agent = await rig.launch('Look around')

  // The dialog of a usage limit is closed, and the task that Gemini has dropped is said again.
  await agent.play(usageLimit())
  await expect.poll(() => agent.view()).toMatchObject({ state: 'waiting', need: 'usage_limit' })
  const asked = agent.model.asked()
  await rig.operator.request('launches.continue', { launch: agent.launch, text: 'Leave @src/a.txt alone' })
  const { conversation } = await asked
  expect(conversation).toMatch(/Look around[^]*Leave \\@src\/a.txt alone/)
  expect(conversation).not.toContain('row 17')

  const requests = () => rig.operator.request('permissions.list', {})
  for (const [step, request] of [
    [call('meta_exec', { command: ['echo', 'chosen'] }), { input: expect.stringContaining('chosen') }],
    [
      write('.gemini/settings.json', '{}\n'),
      { paths: ['.gemini/settings.json'], diff: expect.stringContaining('+{}') },
    ],
  ] as const) {
    const played = agent.play(step)
    await expect.poll(requests).toMatchObject([request])
    await rig.operator.request('permissions.answer', {
      permission: (await requests())[0]!.permission,
      verdict: 'allow',
    })
    await played
  }
  await agent.play(say('I have looked.'))
  await agent.shows('scripted-model')
  expect(await agent.screen()).not.toMatch(/Unrecognized|Policy file/)
  expect(fs.existsSync(`${box.root}/own-hook`)).toBe(true)
  expect(fs.readFileSync(file, 'utf8')).toBe(settings)
})

test("a task that it has dropped at an API error comes again with the operator's message", async ({ rig }) => {
  const agent = await rig.launch('Count the rows')
  await agent.play(apiError())
  await expect.poll(() => agent.view()).toMatchObject({ need: 'api_error' })
  const asked = agent.model.asked()
  await rig.operator.request('messages.send', { to: [(await agent.view()).agent!], text: 'Try once more' })
  expect((await asked).conversation).toMatch(/Count the rows[^]*Try once more/)
})

test('unattended, it exits at a usage limit with that reason', async ({ rig }) => {
  const agent = await rig.launch('Count the rows', { unattended: true })
  await agent.play(read('src/a.txt'), usageLimit())
  const evidence = expect.stringContaining('daily quota')
  await expect.poll(() => agent.view()).toMatchObject({ state: 'exited', need: 'usage_limit', evidence })
})
