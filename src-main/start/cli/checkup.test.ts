import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import versions from '../../../resources/setup/agent-versions.json'
import { testHost } from '../../testing/host'
import { manyRepos } from '../../testing/many-repos'
import { sandbox, writePrograms } from '../../testing/sandbox'
import { requireTestedVersion } from './agent-version'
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

test('an agent program of another version than the tested one is a note, as is one that fails or is missing', async () => {
  const box = sandbox()
  const { claude, codex } = versions
  const bin = writePrograms(path.join(box.root, 'bin'), {
    claude: `echo "${claude.version} (Claude Code)"`,
    codex: `echo "codex-cli ${codex.version}-alpha.1"`,
    gemini: 'echo "needs Node 22.1.0"; exit 1',
  })
  vi.stubEnv('PATH', `${bin}${path.delimiter}${process.env.PATH}`)
  const { dir } = box.repo('shop', { 'a.txt': 'a\n' })
  expect((await checkUp(dir)).slice(-4)).toMatchObject([
    { status: 'ok', message: `${bin}/claude is ${claude.version}, the tested version` },
    {
      status: 'note',
      message: `${bin}/codex is ${codex.version}-alpha.1. Swarmdeck was tested with ${codex.version}.`,
      hint: expect.stringContaining(`@openai/codex@${codex.version}`),
    },
    { status: 'note', message: expect.stringContaining('did not tell its version') },
    { status: 'note', message: expect.stringContaining('is not on the PATH') },
  ])
})

test('an agent program that never tells its version is given up on', async () => {
  const bin = writePrograms(path.join(sandbox().root, 'bin'), { codex: 'sleep 600' })
  await expect(requireTestedVersion('codex', path.join(bin, 'codex'), 100)).rejects.toThrow('did not tell its version')
})
