import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventually, sandbox, writeFiles } from '../../testing/sandbox'
import { Watcher } from './watch'

async function watching(dir: string) {
  const log = { error: vi.fn(), info: vi.fn() }
  const watcher = new Watcher(log, () => [])
  onTestFinished(() => watcher.close())
  const heard: string[] = []
  const stop = watcher.watch(dir, (paths) => heard.push(...paths))
  const hears = async (file: string) => {
    await eventually(() => heard.includes(file))
    return heard.splice(0)
  }
  await hears('')
  return { watcher, hears, stop, log }
}

test('changes are told by relative path, but not those in ignored folders', async () => {
  const repo = sandbox().repo('My Projects (old)', { 'src/a': '1' })
  repo.write({ 'node_modules/x/y': '1' })
  const { hears } = await watching(repo.dir)
  repo.write({ 'node_modules/x/y': '2', '.git/objects/info/x': '', 'src/a': '2' })
  expect(await hears('src/a')).toEqual(['src/a'])
})

test('folders that are made several at a time are watched too', async () => {
  const { root, home } = sandbox()
  const { hears } = await watching(home)
  writeFiles(root, { 'a/b/c/file': '1' })
  fs.renameSync(path.join(root, 'a'), path.join(home, 'a'))
  await hears(process.platform === 'linux' ? 'a/b/c/file' : 'a')
  writeFiles(home, { 'a/b/c/file': '2' })
  await hears('a/b/c/file')
})

test('one listener that stops leaves the others listening', async () => {
  const { home } = sandbox()
  const { watcher, hears } = await watching(home)
  const stopped = vi.fn()
  watcher.watch(home, stopped)()
  writeFiles(home, { file: '' })
  await hears('file')
  expect(stopped).not.toHaveBeenCalled()
})

test('a folder that cannot be watched is reported, and looked at now and then', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const missing = path.join(sandbox().root, 'missing')
  const { watcher, hears, stop, log } = await watching(missing)
  expect(watcher.problem).toContain(`${missing} cannot be watched`)
  expect(log.error).toHaveBeenCalledOnce()
  vi.advanceTimersByTime(10_000)
  await hears('')
  stop()
  expect(watcher.problem).toBeUndefined()
})

test('a folder that could not be watched is watched once it can be', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const late = path.join(sandbox().root, 'late')
  const { watcher, hears } = await watching(late)
  fs.mkdirSync(late)
  vi.advanceTimersByTime(10_000)
  await hears('')
  expect(watcher.problem).toBeUndefined()
  writeFiles(late, { file: '' })
  await hears('file')
})

test('a folder that is replaced by another of its name is still watched', async () => {
  const { home } = sandbox()
  writeFiles(home, { 'a/b/old': '' })
  const { hears, log } = await watching(home)
  fs.rmSync(path.join(home, 'a'), { recursive: true })
  writeFiles(home, { 'a/b/new': '' })
  await hears('a/b/new')
  writeFiles(home, { 'a/b/later': '' })
  await hears('a/b/later')
  expect(log.error).not.toHaveBeenCalled()
})

test('a burst that overflows the queue of events loses no new folder', async () => {
  const { home } = sandbox()
  const { hears } = await watching(home)
  for (let i = 0; i < 18_000; i++) fs.writeFileSync(path.join(home, `f${i % 2}`), '')
  writeFiles(home, { 'late/file': '1' })
  await hears('')
  const rewriting = setInterval(() => writeFiles(home, { 'late/file': '2' }), 50)
  await hears('late/file').finally(() => clearInterval(rewriting))
})

test.runIf(process.platform === 'linux')('out of watches, it says so and still looks', async () => {
  const { home } = sandbox()
  const { watcher, hears } = await watching(home)
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  const watch = vi.spyOn(fs, 'watch').mockImplementation(() => {
    throw Object.assign(new Error('ENOSPC: System limit for number of file watchers reached'), { code: 'ENOSPC' })
  })
  onTestFinished(() => {
    watch.mockRestore()
    vi.useRealTimers()
  })
  writeFiles(home, { 'a/file': '1' })
  await hears('')
  expect(watcher.problem).toContain('fs.inotify.max_user_watches')
  vi.advanceTimersByTime(10_000)
  await hears('')
})
