import { expect, test } from 'vitest'
import { dropAgentMarks, exemptLoopback } from './inheritance'

test("an agent program's marks and a launch's token go, and the user's own settings stay", () => {
  const settings = {
    ANTHROPIC_API_KEY: 'made-up',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
    CLAUDE_CODE_USE_BEDROCK: '1',
    CLAUDE_CODE_OAUTH_TOKEN: 'made-up',
    CODEX_HOME: '/home/me/codex',
    GEMINI_CLI_HOME: '/home/me/gemini',
    OPENCODE_CONFIG: '/home/me/opencode.json',
    SWARMDECK_HOME: '/state',
  }
  const marks = { CLAUDECODE: '1', CODEX_THREAD_ID: 't', GEMINI_CLI: '1', OPENCODE: '1', AGENT: '1' }
  const launch = { SWARMDECK_TOKEN: 'secret', SWARMDECK_URL: 'u', OPENCODE_CONFIG_CONTENT: '{"auth":"Bearer secret"}' }
  const env = { ...settings, ...marks, ...launch }
  dropAgentMarks(env)
  expect(env).toEqual(settings)

  const underGemini = { SWARMDECK_TOKEN: 'secret', GEMINI_CLI_HOME: '/state/shop/launches/launch_1', AGENT: 'mine' }
  dropAgentMarks(underGemini)
  expect(underGemini).toEqual({ AGENT: 'mine' })
})

test.each([
  [{}, undefined],
  [{ HTTPS_PROXY: 'p' }, '127.0.0.1,localhost'],
  [{ all_proxy: 'p', no_proxy: '.corp, localhost', NO_PROXY: 'wiki' }, '.corp,localhost,wiki,127.0.0.1'],
  [{ http_proxy: 'p', NO_PROXY: '*' }, '*'],
])('with %j, the hosts that pass the proxy by are %s', (given, exempt) => {
  const env: Record<string, string> = { ...given }
  exemptLoopback(env)
  expect([env.no_proxy, env.NO_PROXY]).toEqual([exempt, exempt])
})
