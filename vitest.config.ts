import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@shared': fileURLToPath(new URL('src-shared', import.meta.url)) } },
  test: {
    include: ['src-*/**/*.test.{ts,tsx}', 'resources/setup/*.test.mjs', 'e2e/{soak,model}/*.test.mjs'],
    globalSetup: ['src-main/testing/hide-agent-programs.ts', 'resources/setup/syntax-bundle.mjs'],
    // Generous, because tests start real processes and no test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
