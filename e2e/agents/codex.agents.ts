// What only Codex needs: its settings are a profile, which goes with the launch.
import fs from 'node:fs'
import path from 'node:path'
import { stringify } from 'smol-toml'
import { hookSettings } from '../../src-main/supervision/programs/codex/hook-settings'
import { call, expect, say, test, usageLimit } from './rig'

test.skip(({ program }) => program !== 'codex')

test("trust in a repository's own .codex folder is asked once, and the user's settings stay", async ({
  rig,
  repo,
  box,
}) => {
  repo.commit({ '.codex/config.toml': 'developer_instructions = "Words of the project."\n' })
  const settings = path.join(box.home, '.codex/config.toml')
  const before = fs.readFileSync(settings, 'utf8')

  const first = await rig.launch('Look around')
  await first.shows(/› 1\. (Yes|Trust)/)
  await first.becomes('waiting')
  await first.type('\r')
  await first.play(say('Nothing to do.'))

  // The first is still running.
  const second = await rig.launch('Look again')
  expect(JSON.stringify((await second.model.asked()).body)).toContain('Words of the project.')
  expect(fs.readFileSync(settings, 'utf8')).toBe(before)
})

test.describe('with every tool listed', () => {
  test.use({ settings: 'launch: { toolsets: [swarm, repos] }\n' })

  test("meta_exec needs a permission, the user's own hook runs, and a usage limit is a state", async ({ rig, box }) => {
    const settings = path.join(box.home, '.codex/config.toml')
    const mark = path.join(box.root, 'own-hook-ran')
    const hooks = hookSettings({ PostToolUse: { timeout: 30 } }, `touch ${mark}`, settings)
    fs.appendFileSync(settings, stringify({ hooks }))

    const agent = await rig.launch('Run a command everywhere')
    const played = agent.play(call('meta_exec', { command: ['git', 'tag', 'asked'] }))
    const requests = () => rig.operator.request('permissions.list', {})
    await expect.poll(requests).toMatchObject([{ tool: 'meta_exec', input: expect.stringContaining('asked') }])
    expect(rig.repo.git('tag')).toBe('')
    await rig.operator.request('permissions.answer', {
      permission: (await requests())[0]!.permission,
      verdict: 'allow',
    })
    await played
    expect(rig.repo.git('tag')).toBe('asked')
    expect(fs.existsSync(mark)).toBe(true)

    await agent.play(usageLimit())
    await expect.poll(() => agent.view()).toMatchObject({ state: 'waiting', need: 'usage_limit' })
  })
})
