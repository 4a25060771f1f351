import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { briefIn } from '../../../testing/brief'
import { sandbox, writeFiles } from '../../../testing/sandbox'
import { opencode } from './opencode'

test("a launch's rules allow only what its brief allows, under keys that replace none of the user's", () => {
  const { env } = opencode.plan(briefIn(sandbox().root, { allowedCommands: ['npm test'] }))
  expect(JSON.parse(env!.OPENCODE_CONFIG_CONTENT!).permission).toEqual({
    'swarmdeck_context *': 'allow',
    'swarmdeck_commit_and_land *': 'allow',
    'swarmdeck_meta_exec *': 'ask',
    'bash *': { 'npm test *': 'allow' },
  })
})

test('the model and further arguments hold for a resume, and for each further run of an unattended launch', () => {
  const more = { model: 'local/small', furtherArgs: ['--agent=plan'], resume: 'ses_1', prompt: 'Go on' }
  const chosen = ['--model=local/small', '--agent=plan']
  const { root } = sandbox()
  expect(opencode.plan(briefIn(root, more)).args).toEqual([...chosen, '--session=ses_1'])
  const { args, files } = opencode.plan(briefIn(root, { ...more, unattended: true }))
  expect(args).toEqual(['run', ...chosen, '--session=ses_1', '--', 'Go on'])
  expect(Object.values(files!)[0]).toContain(`"rerun":${JSON.stringify(['run', ...chosen])}`)
})

test('a first run is needed only until its database exists', () => {
  const { root } = sandbox()
  vi.stubEnv('XDG_DATA_HOME', root)
  expect(opencode.firstRun!()).toBeDefined()
  writeFiles(path.join(root, 'opencode'), { 'opencode.db': '' })
  expect(opencode.firstRun!()).toBeUndefined()
})

test.each([
  [true, '┃   Allow once   Allow always   Reject          ctrl+f fullscreen  ⇆ select  enter confirm'],
  [true, '┃  ↑↓ select  enter submit  esc dismiss'],
  [true, '               Commands                                         esc'],
  [false, '⬝⬝⬝⬝ The usage limit is reached. [retrying in 3s attempt #2]                 esc interrupt'],
])('a dialog is open (%s) under %j', (isOpen, line) => {
  expect(opencode.dialogOn!(['┃  Change row 3', line, '┃', '']) !== undefined).toBe(isOpen)
})
