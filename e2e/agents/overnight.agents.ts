import fs from 'node:fs'
import path from 'node:path'
import { listProcesses } from '../../src-main/base/process/process-list'
import { checkSettings, NOT_BROKEN } from '../../src-main/testing/checks'
import { call, edit, expect, read, say, test, write } from './rig'
import type { Agent } from './rig/agent'

const LAND = call('commit_and_land', { done: true })

test.use({ settings: checkSettings(NOT_BROKEN)['swarmdeck.yaml'] })

/** A program writes its conversation down a moment after it has happened, and can resume only from what is written. */
function hasWrittenDown(folder: string, words: string) {
  const transcripts = () =>
    fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.jsonl'))
  const isWritten = () =>
    fs.existsSync(folder) &&
    transcripts().some((file) => fs.readFileSync(path.join(folder, file), 'utf8').includes(words))
  return expect.poll(isWritten).toBe(true)
}

async function crash(agent: Agent) {
  const mark = `SWARMDECK_SESSION=${(await agent.view()).session}`
  const own = (await listProcesses()).filter((one) => one.environment().includes(mark))
  const program = own.find(({ parent }) => !own.some(({ pid }) => pid === parent))!
  process.kill(program.pid, 'SIGKILL')
}

test('six unattended tasks are told truly in the morning, and finished from the window', async ({
  rig,
  repo,
  box,
  program,
  open,
}) => {
  test.skip(program !== 'claude', 'It runs once, with all the programs.')
  test.setTimeout(600_000)
  const plain = await rig.addTask('T-1', 'Round the totals', 'gemini')
  const follower = await rig.addTask('T-2', 'Describe the rounding', 'codex', ['T-1'])
  const crasher = await rig.addTask('T-3', 'Rename the logger', 'claude')
  const asker = await rig.addTask('T-4', 'Show prices', 'codex')
  const stuck = await rig.addTask('T-5', 'Sort the imports', 'opencode', ['T-3', 'T-4'])
  const mender = await rig.addTask('T-6', 'Speed up the search', 'claude')
  const reaches = (task: typeof plain, status: string) =>
    expect.poll(async () => (await task.show()).status).toBe(status)
  const finish = async (task: typeof plain, agent: Agent, ...steps: Parameters<Agent['play']>) => {
    await agent.play(...steps, LAND, say('Landed.'))
    await reaches(task, 'landed')
    await agent.becomes('exited')
  }

  await finish(plain, await plain.agent(), write('src/one.txt', 'rounded\n'))
  const crashing = await crasher.agent()
  await crashing.play(write('src/three.txt', 'half renamed\n'))
  await hasWrittenDown(path.join(box.home, '.claude/projects'), 'half renamed')
  await crash(crashing)
  await reaches(crasher, 'unlanded')
  const asking = await asker.agent()
  await asking.play(
    write('src/four.txt', 'prices\n'),
    call('ask_operator', { text: 'Which currency?' }),
    say('I wait.'),
  )
  await asking.becomes('exited')
  const mending = await mender.agent()
  expect((await mending.play(write('src/six.txt', 'BROKEN\n'), LAND)).news).toContain('failed_checks')
  const following = await follower.agent()
  expect(fs.existsSync(path.join(await following.worktree(), 'src/one.txt'))).toBe(true)
  await hasWrittenDown(path.join(box.home, '.claude/projects'), 'failed_checks')
  await hasWrittenDown(path.join(box.home, '.codex/sessions'), following.model.mark)

  await rig.restart('SIGKILL')
  for (const { model } of [mending, following])
    await expect.poll(() => model.requests.at(-1)!.conversation).toContain('started again')
  await finish(mender, mending, read('src/six.txt'), edit('src/six.txt', 'BROKEN', 'mended'))
  await finish(follower, following, write('src/two.txt', 'described\n'))

  const [crashed, asked] = [(await crasher.show()).task, (await asker.show()).task]
  expect((await box.cli(repo.dir, 'task', 'list')).toReversed()).toMatchObject([
    { task_key: 'T-1', status: 'landed', files: 1 },
    { task_key: 'T-2', status: 'landed', files: 1 },
    { task_key: 'T-3', status: 'unlanded', files: 1, commits: [] },
    { task_key: 'T-4', status: 'needs_you', need: 'question', commits: [] },
    { task_key: 'T-5', status: 'blocked', stuck_behind: crashed },
    { task_key: 'T-6', status: 'landed', commits: [{ project: '.' }] },
  ])
  const { needs_you, counts } = await box.cli(repo.dir, 'status')
  expect(counts).toEqual({ landed: 3, unlanded: 1, blocked: 1, needs_you: 1 })
  expect(needs_you).toMatchObject([
    { kind: 'question', task: asked, text: expect.stringContaining('Which currency?') },
    { kind: 'unlanded', task: crashed, text: expect.stringContaining('SIGKILL') },
  ])

  const workbench = await open(repo.dir)
  const { page } = workbench
  const since = page.getByRole('group', { name: 'Since you last looked' }).locator('[aria-expanded]')
  await expect(since).toHaveText(['3Landed', '1Left unlanded', '0Failed', '0Changed nothing', '1Asked'])
  await expect(workbench.rows('Needs you')).toHaveText([/Which currency/, /Rename the logger/])
  await workbench.shot('overview-after-a-night')

  await workbench.rows('Needs you').getByRole('button', { name: 'Answer' }).click()
  await page.locator('input:focus, textarea:focus').pressSequentially('Euros\n')
  expect((await asking.model.asked()).conversation).toMatch(/Which currency[^]*I wait\.[^]*The answer: Euros/)
  await finish(asker, asking)
  expect((await stuck.show()).status).toBe('blocked')

  await workbench.rows('Needs you').getByRole('button', { name: 'Continue' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Continue' }).click()
  const { conversation, body } = await crashing.model.asked()
  expect(conversation).toMatch(/Rename the logger[^]*started again/)
  expect(JSON.stringify(body)).toContain('half renamed')
  await finish(crasher, crashing, write('src/three-rest.txt', 'the rest\n'))
  await finish(stuck, await stuck.agent(), write('src/five.txt', 'sorted\n'))

  await expect(since).toHaveText(['6Landed', '0Left unlanded', '0Failed', '0Changed nothing', '1Asked'])
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
  expect(await box.cli(repo.dir, 'status')).toMatchObject({ needs_you: [], counts: { landed: 6 } })
  const files = ['one', 'two', 'three', 'three-rest', 'four', 'five', 'six']
  expect(files.map((name) => repo.show(`src/${name}.txt`).trim()).join()).toBe(
    'rounded,described,half renamed,the rest,prices,sorted,mended',
  )
})
