import { defineConfig } from '@playwright/test'
import { electronFlags, findChromium } from './resources/setup/find.mjs'

export default defineConfig<{ surface: 'electron' | 'browser' }>({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  globalSetup: './src-main/testing/hide-agent-programs.ts',
  // Each test runs a host, a window and its agents, which is work enough for two cores.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'electron', grepInvert: /@browser/, use: { surface: 'electron' } },
    {
      name: 'browser',
      grep: /@browser/,
      use: {
        surface: 'browser',
        launchOptions: { executablePath: findChromium(), args: [...electronFlags(), '--disable-gpu'] },
      },
    },
  ],
})
