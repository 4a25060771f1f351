import os from 'node:os'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const ALL = ['src-*/**/*.test.{ts,tsx}', 'resources/setup/*.test.mjs', 'e2e/{soak,model}/*.test.mjs']
// These replace modules, so each needs a process to itself. The rest share one load of the host's code.
const REPLACING_MODULES = ['**/large-requests.test.ts', '**/other-systems.test.ts', '**/demo/demo.test.ts']

export default defineConfig({
  resolve: { alias: { '@shared': fileURLToPath(new URL('src-shared', import.meta.url)) } },
  test: {
    globalSetup: ['src-main/testing/hide-agent-programs.ts', 'resources/setup/syntax-bundle.mjs'],
    // Much of a test's time goes to waiting for git and timers.
    maxWorkers: Math.min(os.availableParallelism() + 1, 8),
    // Generous, because tests start real processes and no test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      { extends: true, test: { name: 'together', include: ALL, exclude: REPLACING_MODULES, isolate: false } },
      { extends: true, test: { name: 'alone', include: REPLACING_MODULES.map((file) => `src-main/${file}`) } },
    ],
  },
})
