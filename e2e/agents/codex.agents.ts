// What only Codex needs: its settings are a profile, which goes with the launch.
import fs from 'node:fs'
import path from 'node:path'
import { expect, say, test } from './rig'

test.skip(({ program }) => program !== 'codex')

test("trust in a repository's own .codex folder is asked once, and the user's settings stay", async ({
  rig,
  repo,
  box,
}) => {
  repo.commit({ '.codex/config.toml': 'developer_instructions = "Words of the project."\n' })
  const settings = path.join(box.home, '.codex/config.toml')
  const before = fs.readFileSync(settings, 'utf8')

  const first = await rig.launch('Look around')
  await first.shows(/› 1\. (Yes|Trust)/)
  await first.becomes('waiting')
  await first.type('\r')
  await first.play(say('Nothing to do.'))
  await rig.operator.request('launches.stop', { launches: [first.launch] })
  await first.becomes('exited')

  const second = await rig.launch('Look again')
  expect(JSON.stringify((await second.model.asked()).body)).toContain('Words of the project.')
  expect(fs.readFileSync(settings, 'utf8')).toBe(before)
})
