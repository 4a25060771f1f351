import { defineConfig } from '@playwright/test'
import { AGENT_PROGRAMS } from '../../resources/setup/agent-programs.mjs'

export default defineConfig<{ program: string }>({
  // Not `.spec.ts`, which `npm test` would run.
  testMatch: '*.agents.ts',
  outputDir: '../../test-results/agents',
  workers: 1,
  timeout: 240_000,
  // On a busy machine, OpenCode takes over half a minute to start.
  expect: { timeout: 90_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: AGENT_PROGRAMS.map((program) => ({ name: program, use: { program } })),
})
