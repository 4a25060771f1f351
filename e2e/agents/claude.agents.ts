// What only Claude Code needs.
import fs from 'node:fs'
import path from 'node:path'
import { expect, read, shell, test, write } from './rig'

test.skip(({ program }) => program !== 'claude')

test("the user's own hooks run beside ours", async ({ rig, box }) => {
  const file = path.join(box.home, '.claude/settings.json')
  const output = { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'From my own hook' } }
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(output)}'` }] }] }
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), hooks }))
  const agent = await rig.launch('Change row 3', { unattended: true })
  await agent.model.asked()
  await rig.operator.request('messages.send', { to: [(await agent.view()).agent!], text: 'Mind row 4' })
  const { news } = await agent.play(read('src/a.txt'))
  expect(news).toContain('From my own hook')
  expect(news).toContain('Mind row 4')
})

test.describe('with an allowed command', () => {
  test.use({ settings: 'automations: true\nlaunch: { allow: ["git tag settled"] }\n' })

  test('nothing is allowed along with it, nor an edit outside the worktree', async ({ rig, repo }) => {
    const agent = await rig.launch('Tag it', { unattended: true })
    const outside = path.join(repo.dir, 'outside.txt')
    for (const joined of [' && git tag other', '; git tag other', ' $(git tag other)', '-other'])
      await agent.play(shell(`git tag settled${joined}`))
    await agent.play(write(outside, 'text\n'), shell('git tag settled'))
    expect(repo.git('tag')).toBe('settled')
    expect(fs.existsSync(outside)).toBe(false)
  })
})
