import { expect, test } from 'vitest'
import { serveWorkspace, testHost } from '../testing/host'
import { eventually, sandbox } from '../testing/sandbox'

const EDIT = { 'new.txt': 'new\n' }

test('a target that the settings misname is refused, and create_ref starts it from the checkout', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': 'target: master\n' } })
  const ada = await host.agent('ada')
  expect((await ada.land(EDIT)).error.code).toBe('unknown_ref')
  await ada.start('Round totals')
  expect((await ada.land(EDIT)).error.code).toBe('unknown_ref')
  expect((await ada.land(EDIT, { create_ref: true })).status).toBe('landed')
  expect(host.repo.head('master~')).toBe(host.repo.head('main'))
})

test.each([
  ['renamed', ['branch', '-m', 'main', 'trunk']],
  ['left for an orphan', ['symbolic-ref', 'HEAD', 'refs/heads/orphan']],
])('a branch that is %s while a changeset waits is made again only when asked', async (_, command) => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const { repo } = host
  const start = repo.head()
  await host.operator.request('pause.set', { paused: true })
  const { changeset } = await ada.land(EDIT)
  repo.git('branch', 'other')
  repo.git(...command)
  repo.git('update-ref', '-d', 'refs/heads/main')
  await host.operator.request('pause.set', { paused: false })
  await eventually(async () => (await ada.call('who')).text.includes(`${changeset} could not land`))
  expect((await bo.land({ 'bo.txt': 'bo\n' })).error.code).toBe('unknown_ref')
  expect((await ada.call('commit_and_land', { changeset, create_ref: true })).status).toBe('landed')
  expect(repo.head('main~')).toBe(start)
})

test('the first land of an empty repository makes its branch, unless another branch has come meanwhile', async () => {
  const repo = sandbox().repo('shop')
  const host = await serveWorkspace(repo.dir)
  const [ada, bo] = await host.agents('ada', 'bo')
  await host.operator.request('pause.set', { paused: true })
  const { changeset } = await ada.land(EDIT)
  repo.git('symbolic-ref', 'HEAD', 'refs/heads/trunk')
  repo.commit({ 'first.txt': 'first\n' })
  await host.operator.request('pause.set', { paused: false })
  expect((await bo.try('changeset_status', { changeset, wait_s: 20 })).error.code).toBe('unknown_ref')
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('trunk')
})

test('trust warns of every branch and project that the settings name and that does not exist', async () => {
  const settings = `target: master\nknowledge: wiki\nreview: { refs: [main, stable, "release/*"] }\nprojects: { api: { target: dev } }\n`
  const host = await testHost({ files: { 'swarmdeck.yaml': settings } })
  const { warning } = await host.operator.request('settings.trust', {})
  expect(warning?.match(/"[^"]+"/g)).toEqual(['"projects"', '"api"', '"wiki"', '"."', '"."', '"master"', '"stable"'])
  expect(host.running.warnings).toEqual([warning])
  host.repo.write({ 'swarmdeck.yaml': 'target: main\nreview: { refs: [refs/heads/main] }\n' })
  expect((await host.operator.request('settings.trust', {})).warning).toBeUndefined()
})
