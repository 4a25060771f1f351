import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { parse, stringify } from 'smol-toml'
import { expect, test, vi } from 'vitest'
import { briefIn } from '../../../testing/brief'
import { sandbox, writeFiles } from '../../../testing/sandbox'
import { codex } from './codex'

const TRUSTED = { trust_level: 'trusted' }
const APPROVED = { approval_mode: 'approve' }

function planned(brief) {
  const plan = codex.plan(brief)
  const [file, text] = Object.entries(plan.files!)[0]!
  return { ...plan, file, profile: parse(text) }
}

test("the profile turns the user's servers off, and allows only the allowed tools of ours", () => {
  const { root, home } = sandbox()
  writeFiles(home, { '.codex/config.toml': '[mcp_servers.swarmdeck]\ncommand = "relay"\n' })
  expect(planned(briefIn(root)).profile.mcp_servers).toEqual({
    swarmdeck: { enabled: false },
    swarmdeck_: {
      url: 'http://127.0.0.1:4000/mcp',
      bearer_token_env_var: 'SWARMDECK_TOKEN',
      required: true,
      default_tools_approval_mode: 'prompt',
      tools: { context: APPROVED, commit_and_land: APPROVED },
    },
    docs: { command: 'docs-server', args: [], env: { KEY: 'fallback' } },
  })
})

test('a launch with every right asks for no tool', () => {
  const brief = briefIn(sandbox().root, { tools: { allowed: ['meta_exec'], asked: [] } })
  expect(planned(brief).profile.mcp_servers.swarmdeck.default_tools_approval_mode).toBe('approve')
})

test.each([
  [{}, '--no-daemon OPTIONS -- go'],
  [{ resume: 'ID' }, 'resume --no-daemon OPTIONS -- ID go'],
  [{ model: 'm', furtherArgs: ['--search'] }, '--no-daemon OPTIONS --model=m --search -- go'],
  [{ unattended: true, resume: 'ID' }, 'exec --sandbox workspace-write --skip-git-repo-check OPTIONS resume -- ID go'],
  [{ unattended: true, furtherArgs: ['-s', 'read-only'] }, 'exec --skip-git-repo-check OPTIONS -s read-only -- go'],
])('the arguments for %j', (more, expected) => {
  const { args } = codex.plan(briefIn(sandbox().root, { prompt: 'go', ...more }))
  expect(args.join(' ')).toBe(expected.replace('OPTIONS', '--profile swarmdeck-launch_1'))
})

test('each tool that edits or lands has a hook before it, and no other', () => {
  const matcher = new RegExp(planned(briefIn(sandbox().root)).profile.hooks.PreToolUse[0].matcher)
  const guarded = ['apply_patch', 'mcp__swarmdeck__commit_and_land', 'mcp__swarmdeck___resolve_and_land']
  expect([...guarded, 'Bash', 'mcp__swarmdeck__who'].filter((tool) => matcher.test(tool))).toEqual(guarded)
})

test('hooks are trusted under the real path of a linked CODEX_HOME', () => {
  const { root, home } = sandbox()
  const brief = briefIn(root)
  fs.symlinkSync(home, path.join(root, 'link'))
  vi.stubEnv('CODEX_HOME', path.join(root, 'link'))
  const hashed = `{"event_name":"post_tool_use","hooks":[{"async":false,"command":${JSON.stringify(brief.hooks.command())},"timeout":30,"type":"command"}]}`
  expect(planned(brief).profile.hooks.state[`${home}/swarmdeck-launch_1.config.toml:post_tool_use:0:0`]).toEqual({
    trusted_hash: `sha256:${createHash('sha256').update(hashed).digest('hex')}`,
  })
})

test("the hooks to connect with can be added after the user's own", () => {
  const { root, home } = sandbox()
  const own = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "mine" }]\n[hooks.state.mine]\nenabled = true\n'
  writeFiles(home, { '.codex/config.toml': own })
  const { file, config } = codex.hookSetup!(briefIn(root).hooks)
  const { hooks } = parse(own + config)
  expect(hooks.Stop).toHaveLength(2)
  expect(Object.keys(hooks.state)).toEqual(expect.arrayContaining([`${file}:stop:1:0`, `${file}:interrupt:0:0`]))
})

test('a worktree is trusted, unless it has settings for Codex or the user distrusts its repository', () => {
  const { root, home } = sandbox()
  const brief = briefIn(root)
  expect(planned(brief).profile.projects).toEqual({ [brief.worktree]: TRUSTED })
  writeFiles(root, { 'other/.codex/config.toml': '' })
  expect(planned({ ...brief, worktree: path.join(root, 'other') }).profile.projects).toEqual({})
  const projects = { [brief.repositories[0]!]: { trust_level: 'untrusted' } }
  writeFiles(home, { '.codex/config.toml': stringify({ projects }) })
  expect(planned(brief).profile.projects).toEqual({})
})

test('the answers that Codex saved in the profiles of two launches reach a third, but none for our tools', () => {
  const { root } = sandbox()
  const brief = briefIn(root)
  const launches = ['search', 'fetch'].map((tool) => {
    const { file, profile, keepAnswers } = planned({ ...brief, launch: tool, worktree: path.join(root, tool) })
    profile.projects[brief.repositories[0]] = TRUSTED
    profile.mcp_servers.docs.tools = { [tool]: APPROVED }
    profile.mcp_servers.swarmdeck.tools.meta_exec = APPROVED
    writeFiles(path.dirname(file), { [path.basename(file)]: stringify(profile) })
    return keepAnswers!
  })
  for (const end of launches) end()
  const { projects, mcp_servers } = planned(brief).profile
  expect(Object.keys(projects)).toEqual([brief.repositories[0], brief.worktree])
  expect(mcp_servers.docs.tools).toEqual({ search: APPROVED, fetch: APPROVED })
  expect(mcp_servers.swarmdeck.tools).not.toHaveProperty('meta_exec')
})
