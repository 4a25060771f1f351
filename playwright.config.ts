import os from 'node:os'
import { defineConfig } from '@playwright/test'
import { electronFlags, findChromium } from './resources/setup/find.mjs'

const linux = process.platform === 'linux'

export default defineConfig<object, { surface: 'electron' | 'browser'; virtualDisplay: boolean }>({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  globalSetup: ['./src-main/testing/quick-environment.ts', './src-main/testing/hide-agent-programs.ts'],
  // A test waits for about half of its time. Only on Linux has each worker a display of its own.
  workers: linux ? Math.min(os.availableParallelism() + 1, 6) : 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'electron', grepInvert: /@browser/, use: { surface: 'electron', virtualDisplay: linux } },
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
