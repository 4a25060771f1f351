// What only OpenCode needs: it creates a database at its first start, and retries a usage limit by itself.
import fs from 'node:fs'
import path from 'node:path'
import { writeFiles } from '../../src-main/testing/repo'
import { expect, read, test, usageLimit } from './rig'

test.skip(({ program }) => program !== 'opencode')

const OWN_PLUGIN = `export const Own = async () => ({
  'tool.execute.after': async (_, result) => void (result.output += 'Words of the plugin.'),
})`

test("two first starts at once both work, the user's plugin runs, and a usage limit can be left", async ({
  rig,
  box,
}) => {
  writeFiles(box.home, { '.config/opencode/plugins/own.js': OWN_PLUGIN })
  const settings = path.join(box.home, '.config/opencode/opencode.json')
  const before = fs.readFileSync(settings, 'utf8')
  const [agent, other] = await Promise.all([rig.launch('Look around'), rig.launch('Count', { unattended: true })])
  expect((await other.play(read('src/a.txt'))).news).toContain('Words of the plugin.')

  await agent.play(usageLimit('The limit is reached'))
  await expect
    .poll(() => agent.view())
    .toMatchObject({ state: 'waiting', need: 'usage_limit', evidence: expect.stringContaining('The limit is reached') })
  await agent.model.asked()
  await rig.operator.request('launches.continue', { launch: agent.launch, text: 'Try once more' })
  await expect.poll(() => agent.model.requests.at(-1)!.news).toContain('Try once more')
  await agent.becomes('working')
  expect(fs.readFileSync(settings, 'utf8')).toBe(before)
})
