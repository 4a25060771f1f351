import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { type TestHost, testHost } from '../../../testing/host'
import { manyRepos } from '../../../testing/many-repos'
import { writeFiles } from '../../../testing/sandbox'
import { startInWorktree } from '../../../testing/worktree'

const changedBy = async (host: TestHost, agent: string) =>
  (await host.operator.request('sessions.list', { agent })).flatMap((session) => session.changed)

/** Those of these folders on which this process has an inotify watch. */
function watchedAmong(dir: string, folders: string[]) {
  const listings = fs.readdirSync('/proc/self/fdinfo').map((fd) => {
    try {
      return fs.readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8')
    } catch {
      return ''
    }
  })
  const inodes = new Set([...listings.join('').matchAll(/^inotify \S+ ino:(\w+)/gm)].map((match) => match[1]))
  return folders.filter((folder) => inodes.has(fs.statSync(path.join(dir, folder), { bigint: true }).ino.toString(16)))
}

describe.runIf(process.platform === 'linux').each(['ada', 'checkout'])('in the folder of %s', (agent) => {
  async function place() {
    const host = await testHost({ files: { '.gitignore': 'target\n*.log\n' } })
    const tree = agent === 'ada' ? await startInWorktree(await host.agent('ada'), 'Round') : host.repo
    const shows = (...files: string[]) => expect.poll(() => changedBy(host, agent)).toEqual(files)
    const watches = (among: string[], expected: string[]) =>
      expect.poll(() => watchedAmong(tree.dir, among)).toEqual(expected)
    return { host, tree, shows, watches }
  }

  test('ignored folders take no watches, and follow the rules as they change', async () => {
    const { host, tree, shows, watches } = await place()
    const folders = ['target', 'target/deep', 'src/target', ':out', ':out/deep', 'logs']
    tree.write({ 'target/deep/a': '', 'src/target/a': '', ':out/deep/a': '', 'logs/a.log': '' })
    await watches(folders, [':out', ':out/deep', 'logs'])
    tree.write({ '.gitignore': ':out/\n*.log\n' })
    await watches(folders, ['target', 'target/deep', 'src/target', 'logs'])
    writeFiles(host.repo.dir, { '.git/info/exclude': 'target\n' })
    await watches(folders, ['logs'])
    tree.write({ 'logs/notes.txt': '' })
    await shows('.gitignore', 'logs/notes.txt')
  })

  test('a tracked file in an ignored folder counts, and the folders beside it take no watches', async () => {
    const { tree, shows, watches } = await place()
    const folders = ['target', 'target/kept', 'target/built', 'node_modules/patched', 'node_modules/other']
    tree.write({
      'target/kept/a': '',
      'target/built/a': '',
      'node_modules/patched/a': '',
      'node_modules/other/a.log': '',
    })
    tree.write({ 'marker/a.log': '' })
    await watches([...folders, 'marker'], ['marker'])
    tree.git('add', '--force', 'target/kept/a', 'node_modules/patched/a')
    await watches(folders, ['target', 'target/kept', 'node_modules/patched'])
    await shows('node_modules/patched/a', 'target/kept/a')
  })
})

test('a project that the repository around it ignores is watched, also when it is added later', async () => {
  const { host, box, root, web } = await manyRepos({ '.gitignore': '/web\n/lib\n/api\n/more\n' })
  web.write({ README: 'edited\n' })
  await expect.poll(() => changedBy(host, 'checkout')).toEqual(['web/README'])
  const late = box.repo(`${path.basename(root.dir)}/more/late`, { 'src/a': '1\n' })
  fs.appendFileSync(path.join(root.dir, '.meta.yaml'), '  late: { path: more/late }\n')
  await expect.poll(() => changedBy(host, 'checkout')).toContain('.meta.yaml')
  late.write({ 'src/a': '2\n' })
  await expect.poll(() => changedBy(host, 'checkout')).toContain('more/late/src/a')
})
