import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { serveWorkspace, type TestAgent, testHost } from '../../../testing/host'
import { rows, sandbox } from '../../../testing/sandbox'

async function pages(agent: TestAgent, tool: string, args: object, key: string, between = () => {}) {
  const all = []
  for (let more: object | undefined = {}; more;) {
    const page = await agent.call(tool, { ...args, ...more })
    expect(Buffer.byteLength(page.text)).toBeLessThan(32 << 10)
    all.push(page[key])
    more = page.next ? { cursor: page.next } : page.next_offset && { offset: page.next_offset }
    between()
  }
  expect(all.length).toBeGreaterThan(1)
  return all.flat()
}

test('reads are at the base with a session, at the head without, and never from the checkout', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const { base } = await ada.start('Round totals')
  const head = host.repo.commit({ 'src/a.txt': 'newer\n' })
  host.repo.write({ 'src/a.txt': 'uncommitted\n' })
  expect(await ada.call('read_file', { path: 'src/a.txt' })).toMatchObject({ content: rows(), rev: base })
  expect(await bo.call('read_file', { path: './src//a.txt' })).toMatchObject({ content: 'newer\n', rev: head })
  const part = await bo.call('read_file', { path: 'src/a.txt', rev: 'main~1', offset: 2, limit: 2 })
  expect(part).toMatchObject({ content: 'row 3\nrow 4\n', next_offset: 4, total_lines: 20 })
  expect((await ada.call('diff')).diff).toMatch(/^\+newer$/m)
  expect((await bo.call('diff', { to: base, path: 'docs' })).diff).toMatch(/^diff --git a\/docs\/c.txt[^]*\+row 20\n$/)
})

test('what cannot be read is refused with its cause', async () => {
  const host = await testHost({ files: { 'logo.png': Buffer.from([1, 0, 2]), 'old.txt': Buffer.from([0xe9]) } })
  fs.symlinkSync('src', path.join(host.repo.dir, 'link'))
  host.repo.commit({})
  const ada = await host.agent('ada')
  const code = async (tool: string, args: Record<string, unknown>) => (await ada.try(tool, args)).error?.code
  expect(await ada.call('read_file', { path: 'logo.png' })).toMatchObject({ binary: true, size: 3 })
  expect(await ada.call('read_file', { path: 'old.txt' })).toMatchObject({ not_utf8: true })
  expect(await ada.call('read_file', { path: 'link' })).toMatchObject({ link: true, content: 'src' })
  for (const tool of ['read_file', 'list_files', 'blame']) {
    for (const bad of ['../x', '.GIT/config', 'link/a.txt', 'src/a.txt/x', ''])
      expect(await code(tool, { path: bad }), `${tool} ${bad}`).toBe('bad_path')
    expect(await code(tool, { path: 'nothing' })).toBe('not_found')
    expect(await code(tool, { path: 'src/a.txt', rev: '--output=x' })).toBe('unknown_revision')
  }
  expect(await code('read_file', { path: 'src' })).toBe('not_a_file')
  expect(await code('blame', { path: 'logo.png' })).toBe('binary_file')
  expect(await code('search', { pattern: 'row (' })).toBe('bad_pattern')
  expect(await code('log', { cursor: 'nonsense' })).toBe('bad_cursor')
})

test('odd names and a configured git change nothing', async () => {
  const names = ['-n', ':(top)x', 'a b/"é" 文.txt', '[ab]*.txt']
  const host = await testHost({ files: Object.fromEntries([...names, 'a.txt'].map((name) => [name, 'call(1)\r\n'])) })
  const settings = [
    'color.ui=always',
    'diff.external=false',
    'diff.noprefix=true',
    'log.follow=true',
    'grep.column=true',
  ]
  for (const setting of [...settings, 'grep.patternType=fixed', 'blame.ignoreRevsFile=missing', 'color.grep=always'])
    host.repo.git('config', ...setting.split('='))
  const ada = await host.agent('ada')
  for (const name of names) {
    const args = { path: name }
    expect((await ada.call('list_files', args)).files).toEqual([name])
    expect((await ada.call('read_file', args)).content).toBe('call(1)\r\n')
    expect((await ada.call('log', args)).commits).toHaveLength(1)
    expect((await ada.call('blame', args)).lines).toMatchObject([{ line: 1, author: 'Test Operator' }])
    expect((await ada.call('diff', args)).diff.match(/^\+call/gm)).toHaveLength(1)
    const { matches } = await ada.call('search', { ...args, pattern: 'call\\([0-9]' })
    expect(matches).toEqual([{ path: name, line: 1, text: 'call(1)' }])
  }
})

test('pages add up to the whole, also while the branch moves', async () => {
  const long = Array.from({ length: 900 }, (_, n) => `line ${n} of a "long" file, with room to spare\n`).join('')
  const many = Object.fromEntries(Array.from({ length: 1100 }, (_, n) => [`many/${n % 7}/${n}.txt`, '']))
  const host = await testHost({ files: { long, ...many } })
  const ada = await host.agent('ada')
  let moves = 0
  const move = () => void host.repo.commit({ [`many/6/new-${moves++}`]: '' })
  const files = host.repo.git('ls-files').split('\n')
  expect(await pages(ada, 'list_files', {}, 'files', move)).toEqual(files)
  const commits = host.repo.git('rev-list', 'HEAD').split('\n')
  expect((await pages(ada, 'log', { limit: 2 }, 'commits', move)).map((one) => one.commit)).toEqual(commits)
  expect((await pages(ada, 'read_file', { path: 'long' }, 'content')).join('')).toBe(long)
  const numbers = Array.from({ length: 900 }, (_, n) => n + 1)
  expect((await pages(ada, 'blame', { path: 'long' }, 'lines')).map((one) => one.line)).toEqual(numbers)
  expect((await pages(ada, 'search', { pattern: 'spare', limit: 999 }, 'matches')).map((one) => one.line)).toEqual(
    numbers,
  )
  const diff = await pages(ada, 'diff', { path: 'long', to: commits.at(-1) }, 'diff')
  expect(diff.join('').match(/^\+line/gm)).toHaveLength(900)
})

test('a workspace of several projects reads as one tree', async () => {
  const box = sandbox()
  const api = box.repo('work/api', { 'a.txt': 'needle\n' })
  box.repo('work/web', { 'w.txt': 'needle\n' }, 'trunk')
  box.repo('work/empty')
  api.commit({ 'a.txt': 'more\nneedle\n' })
  const ada = await (await serveWorkspace(path.join(box.root, 'work'))).agent('ada')
  expect((await ada.call('list_files')).files).toEqual(['api/a.txt', 'web/w.txt'])
  expect((await ada.call('list_files', { rev: 'trunk' })).files).toEqual(['web/w.txt'])
  expect((await ada.call('list_files', { path: 'empty' })).files).toEqual([])
  expect((await ada.call('search', { pattern: 'needle' })).matches).toMatchObject([
    { path: 'api/a.txt', line: 2 },
    { path: 'web/w.txt', line: 1 },
  ])
  expect((await pages(ada, 'log', { limit: 1 }, 'commits')).map((one) => one.commit)).toEqual(
    expect.arrayContaining([api.head(), api.head('HEAD~1'), expect.any(String)]),
  )
  expect((await ada.call('diff', { path: 'api' })).diff).toContain('+++ b/api/a.txt')
  expect((await ada.try('read_file', { path: 'a.txt' })).error.code).toBe('unknown_project')
})
