import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serveWorkspace } from '../../testing/host'
import { clonesOf } from '../../testing/machines'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { fetchBranches } from './transfers'

test('a remote that says nothing is given up after half a minute', async () => {
  const repo = clonesOf(sandbox(), { 'a.txt': 'a' }).clone('shop')
  repo.git('config', 'remote.origin.uploadpack', 'sleep 600 #')
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const project = { name: '.', path: '', dir: repo.dir }
  const fetching = fetchBranches({ project, remote: 'origin', signal: new AbortController().signal })
  vi.advanceTimersByTime(30_000)
  await expect(fetching).rejects.toMatchObject({ code: 'remote_unreachable' })
})

test('LFS objects go along with a land, and reach another clone', async () => {
  const box = sandbox()
  const files = { '.gitattributes': '*.bin filter=lfs -text\n', 'swarmdeck.yaml': 'remote: origin' }
  const { remote, clone } = clonesOf(box, files)
  const repo = clone('shop')
  repo.git('lfs', 'install', '--skip-repo')
  const ada = await (await serveWorkspace(repo.dir)).agent('ada')
  expect((await ada.land({ 'model.bin': 'large' })).status).toBe('landed')
  expect(remote.git('show', 'main:model.bin')).toContain('oid sha256:')
  expect([repo.read('model.bin'), clone('other').read('model.bin')]).toEqual(['large', 'large'])
})

test.each(['me:hunter2@HOST/shop.git', 'hunter2@HOST/shop.git', 'HOST/shop.git?private_token=hunter2'])(
  'the credential in http://%s reaches no result, and nothing that the host stores',
  async (form) => {
    const server = http.createServer((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end())
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void server.close())
    const address = `http://${form.replace('HOST', `127.0.0.1:${(server.address() as AddressInfo).port}`)}`
    const box = sandbox()
    clonesOf(box, { 'a.txt': 'a' }).clone('work/shop').git('remote', 'set-url', 'origin', address)
    const root = path.join(box.root, 'work')
    writeFiles(root, {
      'swarmdeck.yaml': 'remote: origin',
      '.meta.yaml': `projects:\n  shop: ${address}\n  absent: ${address}`,
    })
    const host = await serveWorkspace(root)
    const ada = await host.agent('ada')

    const results = [
      await ada.land({ 'shop/a.txt': 'new' }),
      await ada.try('meta_exec', { command: ['git', 'remote', '-v'] }),
      await ada.try('meta_exec', { command: ['sh', '-c', 'true && git remote -v'] }),
    ]
    expect(results[0].error.code).toBe('auth_failed')
    const names = 'sync status git_fetch git_pull git_push git_status get_config list_projects workspace_state'
    for (const name of names.split(' ')) results.push(await ada.try(`meta_${name}`))
    expect(JSON.stringify(results)).not.toContain('hunter2')
    const { stateDir } = host.core
    await host.stop()
    const stored = fs.readdirSync(stateDir, { withFileTypes: true }).filter((entry) => entry.isFile())
    expect(stored.filter(({ name }) => fs.readFileSync(path.join(stateDir, name)).includes('hunter2'))).toEqual([])
  },
)
