import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { rows } from '../../../testing/sandbox'

test('a stop that has outlived its cause says so, and its force is answered before the gate ends', async () => {
  const gate = 'until test -e "$(git rev-parse --git-common-dir)/go"; do sleep 0.05; done'
  const settings = `checks: [{ name: test, gate: true, command: [sh, -c, ${JSON.stringify(gate)}] }]\n`
  const host = await testHost({ files: { 'swarmdeck.yaml': settings } })
  const { operator, repo } = host
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger', { paths: ['src/a.txt'] })
  await cy.start('Show prices with tax', { paths: ['src/a.txt'] })
  const { changeset } = await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) })
  const expectTold = async (words: RegExp) => {
    for (const [method, field] of [
      ['attention.list', 'text'],
      ['tasks.list', 'why'],
    ] as const)
      expect((await operator.request(method, {})).find((one) => one.changeset)?.[field], method).toMatch(words)
  }
  await expectTold(/is also working on src\/a.txt \(and 1 more\)/)
  await bo.call('task_end')
  await expectTold(/^ada was stopped: cy is also working on src\/a.txt\.?$/)
  await cy.call('task_end')
  await expectTold(/^ada was stopped by work of (bo|cy) that has ended since; it still needs force/)
  expect(await operator.request('changesets.rehearse', { changeset })).toMatchObject({
    stopped_by: [],
    needs_force: true,
  })

  const forced = await operator.request('changesets.force', { changeset, wait: false })
  expect(forced).toMatchObject({ landed: false, forced: { by: 'operator' } })
  const runs = () => operator.request('checks.runs', {})
  await expect.poll(async () => (await runs()).running).toHaveLength(1)
  const [{ call }] = (await runs()).running
  await operator.request('calls.cancel', { id: call })
  expect((await runs()).ended).toMatchObject([
    { call, cancelled: true, first: { agent: 'ada', title: 'Change by ada' } },
  ])
  expect((await operator.request('changesets.passed', { changeset })).status).toBe('failed_checks')
  await expectTold(/has not landed: its check test was cancelled/)

  await operator.request('changesets.recheck', { changeset, wait: false })
  const passed = operator.request('changesets.passed', { changeset })
  fs.writeFileSync(path.join(repo.dir, '.git/go'), '')
  expect((await passed).status).toBe('landed')
})

test('the agent is told how the operator resolved its conflict', async () => {
  const host = await testHost()
  const { operator, repo } = host
  const ada = await host.agent('ada')
  await ada.start('Round invoice totals')
  repo.git('rm', '--quiet', 'src/b.txt')
  repo.commit({ 'src/a.txt': rows({ 1: 'main' }) })
  const { changeset } = await ada.land({ 'src/a.txt': rows({ 1: 'ada' }), 'src/b.txt': 'ada\n' })
  await ada.try('commit_and_land', { changeset, force: true })
  expect(await operator.request('changesets.merged', { changeset, path: 'src/b.txt' })).toEqual({ lacking: ['ours'] })
  const resolutions = [
    { path: 'src/a.txt', content: rows({ 1: 'both' }) },
    { path: 'src/b.txt', take: 'ours' as const },
  ]
  const resolve = () => operator.request('changesets.resolve', { changeset, resolutions, revision: 1 })
  await resolve()
  await expect(resolve()).rejects.toThrow('Your choices were not used')
  const { text } = await ada.call('who')
  for (const words of ['The operator resolved', 'src/a.txt: merged by hand', "src/b.txt: the target's side was kept"])
    expect(text).toContain(words)
})
