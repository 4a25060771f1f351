// Each agent program as a user has it after its first start, with the scripted model in place of the maker's.
// Nothing here trusts a folder or allows a tool: that is Swarmdeck's part, and under test.
import { stringify } from 'smol-toml'

const KEY = 'made-up-key-for-a-scripted-model'

interface Home {
  env: Record<string, string>
  /** By path from the home folder. */
  files: Record<string, string>
}

export const HOMES = {
  claude: (model: string): Home => ({
    env: {
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // The request for a suggestion offers tools, and so would take a step of the script.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    },
    files: {
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
      }),
      // Its auto mode needs the real service.
      '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }),
    },
  }),

  codex: (model: string): Home => ({
    env: { SCRIPTED_KEY: KEY },
    files: {
      '.codex/config.toml': stringify({
        model_provider: 'scripted',
        check_for_update_on_startup: false,
        model_providers: {
          scripted: { name: 'Scripted', base_url: `${model}/v1`, env_key: 'SCRIPTED_KEY', wire_api: 'responses' },
        },
        // A test's repository is in /tmp. A user's is not, and so is read-only in the sandbox.
        sandbox_workspace_write: { exclude_slash_tmp: true },
      }),
    },
  }),

  gemini: (model: string): Home => ({
    env: { GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: KEY },
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        // On a busy machine, its own terminal can lose the output of a short command.
        tools: { shell: { enableInteractiveShell: false } },
      }),
    },
  }),

  opencode: (model: string): Home => ({
    // With any plugin, it first tries to install a package from npm, and would wait out every retry.
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' },
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/model',
        // By itself, OpenCode asks about no command.
        permission: { bash: { '*': 'ask', 'ls *': 'allow', 'wc *': 'allow' } },
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${model}/v1`, apiKey: KEY },
            // Dollars for a million tokens.
            models: { model: { cost: { input: 1, output: 10 } } },
          },
        },
      }),
    },
  }),
}

export type Program = keyof typeof HOMES
