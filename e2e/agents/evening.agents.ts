import { listProcesses } from '../../src-main/base/process/process-list'
import { checkSettings, NOT_BROKEN } from '../../src-main/testing/checks'
import { call, edit, expect, read, say, test, write } from './rig'

const LAND = call('commit_and_land', { done: true })

test.use({ settings: checkSettings(NOT_BROKEN)['swarmdeck.yaml'] })

test('six unattended tasks are told truly in the morning, and finished from the window', async ({
  rig,
  repo,
  box,
  program,
  open,
}) => {
  test.skip(program !== 'claude', 'It runs once, with two programs.')
  test.setTimeout(480_000)
  const plain = await rig.addTask('T-1', 'Round the totals', 'claude')
  const follower = await rig.addTask('T-2', 'Describe the rounding', 'codex', ['T-1'])
  const crasher = await rig.addTask('T-3', 'Rename the logger', 'claude')
  const stuck = await rig.addTask('T-4', 'Sort the imports', 'claude', ['T-3'])
  const asker = await rig.addTask('T-5', 'Show prices', 'codex')
  const mender = await rig.addTask('T-6', 'Speed up the search', 'claude')
  const reaches = (task: typeof plain, status: string) =>
    expect.poll(async () => (await task.show()).status).toBe(status)
  const finish = async (task: typeof plain, file: string) => {
    await (await task.agent()).play(write(file, 'whole\n'), LAND, say('Landed.'))
    await reaches(task, 'landed')
  }

  await finish(plain, 'src/one.txt')
  const crashing = await crasher.agent()
  await crashing.play(write('src/three.txt', 'half\n'))
  const own = `SWARMDECK_SESSION=${(await crashing.view()).session}`
  for (const one of await listProcesses()) if (one.environment().includes(own)) process.kill(one.pid, 'SIGKILL')
  await reaches(crasher, 'unlanded')
  const asking = await asker.agent()
  await asking.play(write('src/five.txt', 'half\n'), call('ask_operator', { text: 'Which currency?' }), say('I wait.'))
  await asking.becomes('exited')
  const mending = await mender.agent()
  expect((await mending.play(write('src/six.txt', 'BROKEN\n'), LAND)).news).toContain('failed_checks')
  const following = await follower.agent()

  await rig.restart('SIGKILL')
  for (const { model } of [mending, following])
    await expect.poll(() => model.requests.at(-1)!.conversation).toContain('started again')
  await mending.play(read('src/six.txt'), edit('src/six.txt', 'BROKEN', 'mended'), LAND, say('Mended.'))
  await reaches(mender, 'landed')
  await finish(follower, 'src/two.txt')
  for (const agent of [mending, following]) await agent.becomes('exited')

  const { needs_you, counts } = await box.cli(repo.dir, 'status')
  expect(counts).toEqual({ landed: 3, unlanded: 1, blocked: 1, needs_you: 1 })
  expect(needs_you).toMatchObject([
    { kind: 'question', task: (await asker.show()).task },
    { kind: 'unlanded', task: (await crasher.show()).task, text: expect.stringContaining('SIGKILL') },
  ])

  const workbench = await open(repo.dir)
  const { page } = workbench
  const since = page.getByRole('group', { name: 'Since you last looked' }).locator('[aria-expanded]')
  await expect(since).toHaveText(['3Landed', '1Left unlanded', '0Failed', '0Changed nothing', '1Asked'])
  await expect(workbench.rows('Needs you')).toHaveText([/Which currency/, /Rename the logger/])
  await workbench.shot('overview-after-an-evening')
  await workbench.rows('Needs you').getByRole('button', { name: 'Answer' }).click()
  await page.keyboard.type('Euros\n')
  expect((await asking.model.asked()).conversation).toContain('The answer: Euros')
  await asking.play(LAND, say('Landed.'))
  await workbench.rows('Needs you').getByRole('button', { name: 'Continue' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Continue' }).click()
  await finish(crasher, 'src/three-rest.txt')
  await finish(stuck, 'src/four.txt')
  await expect(since.first()).toHaveText('6Landed')
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
  expect([repo.show('src/three.txt'), repo.show('src/five.txt')]).toEqual(['half\n', 'half\n'])
})
