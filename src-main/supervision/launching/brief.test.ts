import fs from 'node:fs'
import { expect, test } from 'vitest'
import { hookedHost } from '../../testing/hooked-agent'

test.each([
  ['', false],
  ['launch: { toolsets: [swarm, repos], allow: [npm test], args: { claude: [--verbose] } }', true],
])('with the settings %j, a launch may not run a command of its choice unasked', async (settings, isWider) => {
  const host = await hookedHost({ 'swarmdeck.yaml': settings })
  const ada = await host.launch()
  const fileAfter = (option: string) =>
    JSON.parse(fs.readFileSync(ada.noted('args')[ada.noted('args').indexOf(option) + 1]!, 'utf8'))
  const { allow } = fileAfter('--settings').permissions
  expect(allow).toEqual(expect.arrayContaining(['mcp__swarmdeck__commit_and_land', 'mcp__swarmdeck__blame']))
  expect(allow.join()).not.toContain('meta_')

  await ada.mcp.client.close()
  await ada.mcp.connect(fileAfter('--mcp-config').mcpServers.swarmdeck.url)
  const listed = (await ada.mcp.client.listTools()).tools.map(({ name }) => name)
  expect(listed).toContain('commit_and_land')
  expect(listed).not.toContain('blame')
  expect((await ada.mcp.call('blame', { path: 'src/a.txt' })).text).toContain('row 3')
  const wider = [
    listed.includes('meta_exec'),
    allow.includes('Bash(npm test *)'),
    ada.noted('args').includes('--verbose'),
  ]
  expect(wider).toEqual([isWider, isWider, isWider])
})
