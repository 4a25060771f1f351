import { expect, test } from 'vitest'
import { swarmdeck } from '../../../testing/command-line'
import { testHost } from '../../../testing/host'

test('connect prints the hooks only when asked, and says so where there are none', async () => {
  const { root } = await testHost()
  const connect = async (...args: string[]) => (await swarmdeck(['connect', ...args], { cwd: root })).stdout
  expect(await connect('claude')).not.toContain('PostToolUse')
  expect(await connect('claude', '--hooks')).toMatch(/settings\.local\.json in the workspace:.*PostToolUse/s)
  expect(await connect('cursor', '--hooks')).toContain('has no hooks for Cursor')
})
