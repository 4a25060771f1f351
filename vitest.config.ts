import os from 'node:os'
import { fileURLToPath } from 'node:url'
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'
import type { ProjectConfig } from 'vitest/node'

const ALL = ['src-*/**/*.test.{ts,tsx}', 'resources/setup/*.test.mjs', 'e2e/{soak,model}/*.test.mjs']
// These replace modules, so each needs a process to itself. The rest share one load of the host's code.
const REPLACING_MODULES = ['large-requests', 'other-systems', 'demo/demo'].map((name) => `src-main/**/${name}.test.ts`)
// Vitest takes projects in the order of their names, and small files last, where these would leave a core idle.
const LONGEST = ['e2e/model/run.test.mjs', 'e2e/soak/soak.test.mjs']
const ALONE = [...REPLACING_MODULES, ...LONGEST]

// Not inherited with `extends`, since a project's own `maxWorkers` would override the command line's.
function project(test: ProjectConfig): TestProjectInlineConfiguration {
  return {
    resolve: { alias: { '@shared': fileURLToPath(new URL('src-shared', import.meta.url)) } },
    // Generous, because tests start real processes and no test asserts on time.
    test: { testTimeout: 120_000, hookTimeout: 60_000, expect: { poll: { timeout: 30_000 } }, ...test },
  }
}

export default defineConfig({
  test: {
    globalSetup: [
      'src-main/testing/quick-environment.ts',
      'src-main/testing/hide-agent-programs.ts',
      'resources/setup/syntax-bundle.mjs',
    ],
    // Much of a test's time goes to waiting for git and timers.
    maxWorkers: Math.min(os.availableParallelism() + 1, 8),
    experimental: { fsModuleCache: true },
    projects: [
      project({ name: 'together', include: ALL, exclude: ALONE, isolate: false }),
      project({ name: 'alone', include: ALONE }),
    ],
  },
})
