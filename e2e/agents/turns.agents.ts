// What happens when a turn ends: going on, waking, errors and usage.
import { checkSettings, NOT_BROKEN } from '../../src-main/testing/checks'
import { apiError, call, edit, expect, read, rows, say, test, withUsage } from './rig'
import { launchTrusted } from './rig/trusted'

test('with unlanded edits it is told to go on twice, then the operator is needed, whose message wakes it', async ({
  rig,
}) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'mine'), say('Done.'))
  expect((await agent.model.asked()).news).toContain('have not landed')
  await agent.play(say('Done, I said.'))
  expect((await agent.model.asked()).news).toContain('have not landed')
  await agent.play(say('I will not land it.'))
  await expect.poll(() => agent.view()).toMatchObject({ state: 'waiting', need: 'unlanded' })
  expect((await agent.view()).last_words).toContain('I will not land it.')
  expect(agent.model.isAsked).toBe(false)

  await rig.operator.request('messages.send', { to: [(await agent.view()).agent!], text: 'Please land it' })
  expect((await agent.model.asked()).news).toMatch(/from the operator[^`]*Please land it/)
  await agent.becomes('working')
})

test.describe('with a gate', () => {
  test.use({ settings: checkSettings(NOT_BROKEN, 'gate: true', 'automations: true')['swarmdeck.yaml'] })

  for (const unattended of [false, true])
    test(`a failed gate ${unattended ? 'keeps an unattended turn going' : 'wakes it'}, and it lands the mend`, async ({
      rig,
      repo,
    }) => {
      const agent = await launchTrusted(rig, 'Change row 3', { unattended })
      const land = call('commit_and_land', { message: 'Change row 3', done: true })
      // The call would wait for the gate, but not for a pause.
      await rig.operator.request('pause.set', { paused: true })
      await agent.play(read('src/a.txt'), edit('src/a.txt', 'row 3', 'BROKEN'), land, say('It is in the queue.'))
      if (unattended) await expect.poll(async () => (await agent.view()).last_words).toContain('in the queue')
      else await agent.becomes('idle')
      await rig.operator.request('pause.set', { paused: false })
      expect((await agent.model.asked()).news).toContain('failed its checks')
      await agent.play(edit('src/a.txt', 'BROKEN', 'mended'), land, say('Mended.'))
      expect(repo.show('src/a.txt')).toBe(rows({ 3: 'mended' }))
      await agent.becomes(unattended ? 'exited' : 'idle')
      expect((await agent.view()).need).toBeUndefined()
    })
})

test('an API error is a state with its reason, it can be continued, and its tokens are counted', async ({ rig }) => {
  const agent = await launchTrusted(rig, 'Count the rows')
  await agent.play(apiError('Scripted refusal'))
  await expect
    .poll(() => agent.view())
    .toMatchObject({ state: 'waiting', need: 'api_error', evidence: expect.stringContaining('Scripted refusal') })

  const asked = agent.model.asked()
  await rig.operator.request('launches.continue', { launch: agent.launch, text: 'Try once more' })
  const { news, conversation } = await asked
  expect(news).toContain('Try once more')
  expect(conversation).toContain('Count the rows')
  await agent.play(withUsage(say('Twenty.'), { input: 90_000, output: 40_000, cached: 20_000 }))
  await agent.becomes('idle')
  // Requests on the side add a few.
  const about = (tokens: number) => expect.closeTo(tokens, -4)
  const usage = { input_tokens: about(90_000), output_tokens: about(40_000), cached_tokens: about(20_000) }
  await expect.poll(async () => (await agent.view()).usage).toMatchObject(usage)
  expect((await rig.operator.request('usage.list', {})).total).toMatchObject(usage)
  const reportsCost = ['claude', 'opencode'].includes(rig.program)
  await expect.poll(async () => Boolean((await agent.view()).usage?.usd)).toBe(reportsCost)
})
