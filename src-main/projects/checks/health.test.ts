import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { checkSettings, counted, HELD, letChecksGo, NOT_BROKEN } from '../../testing/checks'
import { type TestAgent, testHost } from '../../testing/host'

function health(agent: TestAgent) {
  const ask = async () => (await agent.call('context', { paths: ['src/a.txt'] })).context.ref_health
  return expect.poll(ask)
}

test('bisection names the one land among many that broke the branch, across a restart', async () => {
  const host = await testHost({ files: checkSettings(`${HELD}; ${NOT_BROKEN}`, 'gate: false') })
  const [ada, bo, fay] = await host.agents('ada', 'bo', 'fay')
  const landed = []
  for (let at = 0; at < 8; at++)
    landed.push(await (at === 5 ? bo : ada).land({ [`src/${at}`]: at === 5 ? 'BROKEN' : 'ok' }))
  await host.restart()
  letChecksGo()
  const suspects = [{ agent: 'bo', commit: landed[5]!.commits[0].commit, changeset: landed[5]!.changeset }]
  await health(fay).toEqual([{ project: '.', ref: 'main', red: true, failing: ['test'], suspects }])
  expect(counted()).toBeLessThanOrEqual(6)
  expect((await bo.call('who')).text).toContain('turned main red')

  host.repo.commit({ 'src/5': 'mended by hand' })
  await health(fay).toEqual([])
})

test('no land is blamed for a branch that was red before', async () => {
  const host = await testHost({ files: { ...checkSettings(NOT_BROKEN, 'gate: false'), 'src/old': 'BROKEN' } })
  const ada = await host.agent('ada')
  await ada.land({ 'src/new': 'ok' })
  await health(ada).toMatchObject([{ red: true, suspects: [] }])
})

test('once the suspect is reverted, a branch that stays red names those who came after', async () => {
  const host = await testHost({ files: checkSettings(NOT_BROKEN, 'gate: false') })
  const [bo, cy] = await host.agents('bo', 'cy')
  const { changeset } = await bo.land({ 'src/bo': 'BROKEN' })
  await health(cy).toMatchObject([{ suspects: [{ agent: 'bo' }] }])
  await cy.land({ 'src/cy': 'BROKEN' })
  await host.operator.request('changesets.revert', { changesets: [changeset] })
  await health(cy).toMatchObject([{ suspects: [{ agent: 'cy' }] }])
})

test('commit hooks are pointed out until there is a gate', async () => {
  const { repo, operator } = await testHost()
  expect(await operator.request('checks.hooks', {})).toEqual([])
  repo.write({ '.githooks/pre-commit': '#!/bin/sh\n', '.githooks/commit-msg': 'not executable' })
  fs.chmodSync(path.join(repo.dir, '.githooks/pre-commit'), 0o755)
  repo.git('config', 'core.hooksPath', '.githooks')
  expect(await operator.request('checks.hooks', {})).toEqual([{ project: '.', hooks: ['pre-commit'] }])
  repo.write(checkSettings('true'))
  await operator.request('settings.trust', {})
  expect(await operator.request('checks.hooks', {})).toEqual([])
})

test('a check that changed while no host ran is run at the start, and an unchanged check is not', async () => {
  const host = await testHost({ files: checkSettings(NOT_BROKEN, 'gate: false') })
  const ada = await host.agent('ada')
  await ada.land({ 'src/new': 'BROKEN' })
  // The branch is red before the commit below has been checked too. Its culprit is told after that.
  await expect.poll(async () => (await ada.call('who')).text).toContain('turned main red')
  expect(counted()).toBe(2)
  await host.restart()
  await health(ada).toMatchObject([{ red: true }])
  await host.stop()
  host.repo.write(checkSettings('true', 'gate: false'))
  await host.start(true)
  await health(ada).toEqual([])
  expect(counted()).toBe(3)
})
