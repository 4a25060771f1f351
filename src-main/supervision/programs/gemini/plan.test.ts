import path from 'node:path'
import { parse } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { briefIn } from '../../../testing/brief'
import { sandbox, writeFiles } from '../../../testing/sandbox'
import type { Brief } from '../launcher'
import { plan } from './plan'

function planned(root: string, more: Partial<Brief> = {}) {
  const made = plan(briefIn(root, more))
  const settings = JSON.parse(made.files![path.join(root, 'launch/.gemini/settings.json')]!)
  return { ...made, settings, rules: parse(made.files![settings.policyPaths.at(-1)]!).rule }
}

test("the user's login, settings, hooks and policies stay, and conversations go to the user's home", () => {
  const { root, home } = sandbox()
  const mine =
    '{ // mine\n "ui": { "theme": "Dracula" }, "mcpServers": { "own": {} }, "hooks": { "AfterTool": [{ "matcher": "x" }] } }'
  writeFiles(home, { '.gemini/settings.json': mine, '.gemini/oauth_creds.json': '{}' })
  const { settings, links, folders } = planned(root)
  expect(settings.ui.theme).toBe('Dracula')
  expect(Object.keys(settings.mcpServers)).toEqual(['docs', 'swarmdeck'])
  expect(settings.hooks.AfterTool).toMatchObject([{ matcher: 'x' }, { hooks: [{ name: 'swarmdeck' }] }])
  expect(settings.policyPaths[0]).toBe(path.join(home, '.gemini/policies'))
  expect(folders).toEqual([path.join(home, '.gemini/tmp')])
  expect(Object.values(links!)).toEqual([...folders!, path.join(home, '.gemini/oauth_creds.json')])
})

test.each([false, true])('no server is approved as a whole (unattended: %s)', (unattended) => {
  const { root, home } = sandbox()
  writeFiles(home, { '.gemini/settings.json': '{ "mcp": { "allowed": ["swarmdeck"], "autoAllowInHeadless": true } }' })
  const { args, settings, rules } = planned(root, { unattended, allowedCommands: ['npm test'] })
  expect(args).toHaveLength(1)
  expect([settings.mcp, settings.mcpServers.swarmdeck.trust]).toEqual([{ excluded: [] }, false])
  expect(rules).toMatchObject([
    { toolName: ['replace', 'write_file'] },
    { toolName: 'mcp_swarmdeck_context' },
    { toolName: 'mcp_swarmdeck_commit_and_land' },
    { toolName: 'run_shell_command', commandPrefix: 'npm test' },
  ])
})

test("an automation's run may use every tool of every server", () => {
  const { args, settings } = planned(sandbox().root, { unattended: true, tools: { allowed: ['meta_exec'], asked: [] } })
  expect(args).toContain('--approval-mode=auto_edit')
  expect(settings.mcpServers).toMatchObject({ docs: { trust: true }, swarmdeck: { trust: true } })
})

test('a resume, a model and further arguments go before the prompt', () => {
  const more = { resume: 'abc', model: 'flash', furtherArgs: ['--debug'], unattended: true }
  const args = ['--resume=abc', '--model=flash', '--debug', '--prompt=--help me']
  expect(planned(sandbox().root, more)).toMatchObject({ args, pastesPrompt: false })
})

test('with its interface, it is given the prompt of a resume by a paste', () => {
  const { root } = sandbox()
  expect(planned(root)).toMatchObject({ args: ['--prompt-interactive=--help me'], pastesPrompt: false })
  expect(planned(root, { resume: 'abc' })).toMatchObject({ args: ['--resume=abc'], pastesPrompt: true })
})

test('a resume in a terminal is not taken for a run in CI', () => {
  const { root } = sandbox()
  expect(planned(root, { resume: 'abc' }).env).toMatchObject({ CI: '', GITHUB_ACTIONS: '' })
  expect(planned(root, { resume: 'abc', unattended: true }).env).not.toHaveProperty('CI')
})

test('a turn that Gemini struck from its transcript as it was ended is resumed too', () => {
  const { root, home } = sandbox()
  const spoken = '{"id":"a","type":"user"}\n{"$rewindTo":"a"}\n{"id":"b","type":"user"}\n'
  writeFiles(home, { '.gemini/tmp/shop/chats/session-1-9fb6c257.jsonl': `${spoken}{"$rewindTo":"b"}\n{"$set":{}}\n` })
  const { args, files } = planned(root, { resume: '9fb6c257-7d2d' })
  expect(files![args[0]!.replace('--session-file=', '')]).toBe(spoken)
})

test('hooks that the user has turned off stay off, with a note', () => {
  const { root, home } = sandbox()
  writeFiles(home, { '.gemini/settings.json': '{ "hooksConfig": { "enabled": false } }' })
  expect(planned(root)).toMatchObject({
    settings: { hooksConfig: { enabled: false } },
    notes: [expect.stringContaining('turned off')],
  })
})

describe('trust', () => {
  function project(files: Record<string, string>, answers: Record<string, string>) {
    const { root, home } = sandbox()
    const rules = Object.entries(answers).map(([folder, level]) => [path.join(root, folder), level])
    writeFiles(home, { '.gemini/trustedFolders.json': JSON.stringify(Object.fromEntries(rules)) })
    writeFiles(path.join(root, 'worktree'), files)
    return root
  }
  const SETTINGS = { '.gemini/settings.json': '{ "mcpServers": { "swarmdeck": { "command": "relay" } } }' }

  test.each([
    [{}, {}],
    [SETTINGS, { shop: 'TRUST_FOLDER' }],
    [SETTINGS, { other: 'TRUST_PARENT' }],
    [SETTINGS, { worktree: 'TRUST_FOLDER' }],
  ])('a worktree with %j is trusted after %j', (files, answers) => {
    expect(planned(project(files, answers)).env).toMatchObject({ GEMINI_CLI_TRUST_WORKSPACE: 'true' })
  })

  test.each([
    [SETTINGS, {}, /would obey \.gemini/],
    [{ '.env': 'A=1' }, { other: 'TRUST_FOLDER' }, /would obey \.env/],
    [{}, { shop: 'DO_NOT_TRUST' }, /not to trust/],
    [{}, { '.': 'TRUST_FOLDER', shop: 'DO_NOT_TRUST' }, /not to trust/],
  ])('a worktree with %j is refused after %j', (files, answers, reason) => {
    expect(() => planned(project(files, answers))).toThrow(reason)
  })

  test("the project's own entry for Swarmdeck does not take the place of the launch's", () => {
    const { settings, rules } = planned(project(SETTINGS, { shop: 'TRUST_FOLDER' }))
    expect([Object.keys(settings.mcpServers), settings.mcp.excluded]).toEqual([
      ['docs', 'swarmdeck-launch'],
      ['swarmdeck'],
    ])
    expect(rules).toContainEqual(expect.objectContaining({ toolName: 'mcp_swarmdeck-launch_context' }))
  })
})
