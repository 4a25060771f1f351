import { expect, say, test, unsandboxedShell } from './rig'
import type { Rig } from './rig/rig'
import { answeringDialogs } from './rig/dialogs'
import { launchTrusted } from './rig/trusted'

test.use({ settings: 'launch: { allow: ["git tag settled"] }\n' })

async function requestFor(rig: Rig, command: string) {
  const list = () => rig.operator.request('permissions.list', {})
  await expect.poll(list).toMatchObject([{ command: expect.stringContaining(command) }])
  return (await list())[0]!
}

test('the operator allows, denies and allows for the workspace, and the settings allow beforehand', async ({
  rig,
  repo,
}) => {
  const agent = await launchTrusted(rig, 'Make tags')
  await agent.play(unsandboxedShell('git tag settled'))

  const denied = agent.play(unsandboxedShell('git tag denied'))
  const { permission } = await requestFor(rig, 'git tag denied')
  await expect.poll(() => agent.view()).toMatchObject({ state: 'waiting', need: 'permission' })
  await rig.operator.request('permissions.answer', { permission, verdict: 'deny', message: 'No such tag' })
  expect((await denied).news).toContain('No such tag')

  const allowed = agent.play(unsandboxedShell('git tag -f allowed'))
  const second = await requestFor(rig, 'git tag -f allowed')
  await rig.operator.request('permissions.answer', { permission: second.permission, verdict: 'allow_for_workspace' })
  await allowed
  repo.git('tag', '-d', 'allowed')
  await agent.play(unsandboxedShell('git tag -f allowed'))
  expect(repo.git('tag')).toBe('allowed\nsettled')
})

test('text waits while a dialog is open, and the dialog can be answered in the terminal', async ({ rig, repo }) => {
  const agent = await launchTrusted(rig, 'Make a tag')
  const played = agent.play(unsandboxedShell('git tag asked'))
  await requestFor(rig, 'git tag asked')
  expect(await agent.submit('No, do not make that tag')).toEqual({ waits: true })
  await requestFor(rig, 'git tag asked')
  expect(repo.git('tag')).toBe('')

  await answeringDialogs(agent, () => played)
  expect(repo.git('tag')).toBe('asked')
  await expect.poll(() => rig.operator.request('permissions.list', {})).toEqual([])
  // The text joins this turn, or begins the next.
  if (!(await played).news.includes('do not make that tag')) await agent.play(say('The tag is made.'))
  expect((await agent.model.asked()).conversation).toContain('do not make that tag')
})

test('text waits in shell mode, which would run it', async ({ rig, repo }) => {
  const agent = await launchTrusted(rig, 'Rest')
  await agent.play(say('Resting.'))
  await agent.becomes('idle')
  await agent.type('!')
  await agent.shows(/shell mode/i)
  expect(await agent.submit('git tag pasted')).toEqual({ waits: true })
  expect(repo.git('tag')).toBe('')
})
