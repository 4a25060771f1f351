import { call, edit, expect, read, rows, say, test } from './rig'
import { launchTrusted } from './rig/trusted'

const EDIT_AND_LAND = [
  read('src/a.txt'),
  edit('src/a.txt', 'row 3', 'changed'),
  call('commit_and_land', { message: 'Change row 3', done: true }),
]

test('in a terminal, it edits a file with its own tool and lands it, with no answer from a person', async ({
  rig,
  repo,
}) => {
  const agent = await launchTrusted(rig, 'Change row 3')
  const sent = await agent.play(...EDIT_AND_LAND)
  expect(sent.news).toContain('landed')
  expect(repo.show('src/a.txt')).toBe(rows({ 3: 'changed' }))
  await agent.play(say('Row 3 is changed.'))
  await agent.shows('Row 3 is changed.')
})

test('unattended, it edits a file with its own tool, lands it and exits', async ({ rig, repo }) => {
  const agent = await rig.launch('Change row 3', { unattended: true })
  const sent = await agent.play(...EDIT_AND_LAND, say('Row 3 is changed.'))
  expect(sent.news).toContain('landed')
  expect(repo.show('src/a.txt')).toBe(rows({ 3: 'changed' }))
  await agent.becomes('exited')
  expect(await agent.view()).toMatchObject({ outcome: 'succeeded' })
})
