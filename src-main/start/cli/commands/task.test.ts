import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { swarmdeck } from '../../../testing/command-line'
import { taskWorld } from '../../../testing/tasks'

test('a list that was queued with no host runs later, and what it left is read and landed', async () => {
  const { host, reaches } = await taskWorld()
  const run = (...args: string[]) => swarmdeck(args, { cwd: host.root })
  const file = path.join(host.box.home, 'tonight.md')
  fs.writeFileSync(
    file,
    '\uFEFF# Tonight\r\n\r\n- edit the café\r\n  Take care.\r\n- [x] done\r\n- fail\r\n',
    'utf16le',
  )
  await host.stop()
  const added = await run('task', 'add', '--file', file, '--launcher', 'script', '--json')
  expect(added).toMatchObject({ json: [{ status: 'queued' }, { status: 'queued' }] })
  expect(added.stderr).toContain('No host is running')

  await host.start()
  const { task, text, session } = await reaches(added.json[0].task, 'unlanded')
  expect(text).toBe('edit the café\nTake care.')
  expect((await run('task', 'show', task)).stdout).toContain(`swarmdeck task land ${task}`)
  expect((await run('diff', session!)).stdout).toContain('+half done')
  const { changeset } = (await run('task', 'land', task, '--json')).json
  expect((await run('diff', changeset, '--json')).json.diff).toContain('+half done')
  expect(await run('diff', 'nope')).toMatchObject({ code: 1, stderr: expect.stringContaining('no task, session or') })
  await reaches(added.json[1].task, 'failed')
  expect((await run('task', 'list', '--since', '0s', '--json')).json).toMatchObject([{ status: 'failed' }])
})
