import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { toolReference } from '../../testing/tool-reference'

test('docs/tools.md describes the tools as they are', async () => {
  const { operator } = await testHost()
  const reference = toolReference(await operator.request('tools.list', {}))
  await expect(reference, 'docs/tools.md is stale: run "npm run docs"').toMatchFileSnapshot('../../../docs/tools.md')
})
