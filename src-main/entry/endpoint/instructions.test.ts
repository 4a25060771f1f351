import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'

// A launch may be listed 14 KB of tools, and these leave room for a few more.
const MAX_LIST_BYTES = 13_000

test('the first line of the instructions, which is all that Codex reads, is the whole workflow', async () => {
  const ada = await (await testHost()).agent('ada')
  const [first] = ada.client.getInstructions()!.split('\n')
  expect(first!.length).toBeLessThan(250)
  for (const words of ['session has begun', 'worktree: true', 'commit_and_land', 'from_operator: true', 'untrusted'])
    expect(first).toContain(words)
})

test('the toolsets swarm and knowledge are listed briefly', async () => {
  const ada = await (await testHost()).agent('ada', ['swarm', 'knowledge'])
  const { tools } = await ada.client.listTools()
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['commit_and_land', 'knowledge_search']))
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(MAX_LIST_BYTES)
})

test('an agent that did not ask for a worktree is told how to, and can', async () => {
  const ada = await (await testHost()).agent('ada')
  const bare = await ada.start('Round the totals', { task_key: 'BILL-42' })
  expect(bare.guidance).toContain('worktree: true')
  const again = await ada.start('Round the totals', { worktree: true })
  expect(again).toMatchObject({ session: bare.session, worktree: expect.any(String) })
  expect(again).not.toHaveProperty('guidance')
  expect(await ada.start('Send whole files', { worktree: false })).not.toHaveProperty('guidance')
})
