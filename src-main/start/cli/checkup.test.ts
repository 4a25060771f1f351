import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testHost } from '../../testing/host'
import { manyRepos } from '../../testing/many-repos'
import { checkUp } from './checkup'

const failures = async (root: string) => (await checkUp(root)).filter(({ status }) => status === 'failed')

test('a sound workspace passes; a taken port and a misplaced state folder are named, with how to mend them', async () => {
  const host = await testHost()
  expect(await failures(host.root)).toEqual([])

  await host.stop()
  const other = net.createServer().listen(Number(new URL(host.info.mcp_url).port), '127.0.0.1')
  onTestFinished(() => void other.close())
  await once(other, 'listening')
  expect(await failures(host.root)).toMatchObject([{ check: 'port', hint: expect.stringContaining('--port') }])

  vi.stubEnv('SWARMDECK_HOME', path.join(host.root, 'state'))
  expect(await failures(host.root)).toMatchObject([
    { check: 'state folder', hint: expect.stringContaining('SWARMDECK_HOME') },
  ])
})

test('a project that is not cloned is named, and one that is broken is a failure', async () => {
  const { root, web, lib } = await manyRepos()
  const workspace = async () => (await checkUp(root.dir)).find(({ check }) => check === 'workspace')
  fs.rmSync(web.dir, { recursive: true })
  expect(await workspace()).toMatchObject({ status: 'ok', message: expect.stringContaining('"web" is not cloned') })
  fs.rmSync(path.join(lib.dir, '.git'), { recursive: true })
  expect(await workspace()).toMatchObject({ status: 'failed', message: expect.stringContaining('"lib"') })
})
