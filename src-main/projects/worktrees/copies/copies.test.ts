import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { sandbox } from '../../../testing/sandbox'
import { startInWorktree } from '../../../testing/worktree'
import { cloneCommand } from './copy'
import { pathReplacer } from './repoint'
import { sourcesIn } from './sources'

const empty = (...files: string[]) => Object.fromEntries(files.map((file) => [file, '']))

test('** reaches every depth, and enters neither installed packages nor other checkouts', async () => {
  const repo = sandbox().repo('shop', { 'a.txt': '' })
  const wanted = ['.env.local', '.hidden/.env.local', 'apps/shop/.env.local', 'web/.env.local']
  repo.write(empty(...wanted, 'node_modules/pad/.env.local', 'web/node_modules/pad/index.js'))
  repo.git('worktree', 'add', '--quiet', '--detach', 'other')
  repo.write(empty('other/.env.local'))
  expect(await sourcesIn(repo.dir, ['**/.env.local'])).toEqual(wanted)
  expect(await sourcesIn(repo.dir, ['**/node_modules', 'apps/**'])).toEqual([
    'apps',
    'node_modules',
    'web/node_modules',
  ])
})

const RULES = '# Keys\n*.local\n!skip.local\nconfig/\nnotes.txt\n'

test.each([
  ['plain', RULES],
  ['with a BOM and CRLF', `\uFEFF${RULES.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${RULES}`, 'utf16le')],
])('a .worktreeinclude, %s, names ignored files alone', async (_, rules) => {
  const files = {
    '.gitignore': '*.local\n*.key\n*.log\nnode_modules/\nout/\n',
    '.worktreeinclude': rules,
    'config/a': '',
  }
  const repo = sandbox().repo('shop', files)
  const wanted = ['config/a.key', 'deep/er/b.local', 'keys.local', 'out/d.local']
  repo.write(
    empty(...wanted, 'skip.local', 'notes.txt', 'run.log', 'out/big.js', 'config/draft', 'node_modules/pad/c.local'),
  )
  const sources = await sourcesIn(repo.dir, [])
  expect(sources).toEqual(wanted)
})

const lacksPython = spawnSync('python3', ['--version']).error

test.skipIf(lacksPython)('a copied Python environment leads to the code of the worktree, and of the gate', async () => {
  const checks = [{ name: 'test', gate: true, command: ['.venv/bin/python', '-B', '-c', 'import shop'] }]
  const settings = JSON.stringify({ worktree: { copy: ['.venv'] }, checks })
  const host = await testHost({ files: { '.gitignore': '.venv/\n', 'src/shop.py': '', 'swarmdeck.yaml': settings } })
  const venv = path.join(host.repo.dir, '.venv')
  execFileSync('python3', ['-m', 'venv', '--without-pip', venv])
  const packages = `.venv/lib/${fs.readdirSync(path.join(venv, 'lib'))[0]}/site-packages`
  host.repo.write({ [`${packages}/shop.pth`]: `${host.repo.dir}/src\n` })
  const script = `#!${venv}/bin/python -B\nimport shop\nprint(shop.__file__)\n`
  fs.writeFileSync(path.join(venv, 'bin/where'), script, { mode: 0o755 })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  expect(String(execFileSync(path.join(tree.dir, '.venv/bin/where')))).toBe(`${tree.dir}/src/shop.py\n`)
  tree.write({ 'src/shop.py': 'this is not Python(\n' })
  expect((await ada.try('commit_and_land')).status).toBe('failed_checks')
  tree.write({ 'src/shop.py': 'x = 1\n' })
  expect((await ada.call('commit_and_land')).status).toBe('landed')
})

test('paths are replaced whole, also as Python quotes them on Windows', () => {
  const replace = pathReplacer([
    { from: '/a/shop (1)', to: '/w/$&' },
    { from: 'C:\\shop', to: 'D:\\tree' },
  ])
  expect(replace('/a/shop (1)/src:/a/shop (1)-old:/b/a/shop (1)')).toBe('/w/$&/src:/a/shop (1)-old:/b/a/shop (1)')
  expect(replace("{'x': 'C:\\\\shop\\\\src'}")).toBe("{'x': 'D:\\\\tree\\\\src'}")
})

test("only macOS needs the system's cp for clones", () => {
  expect(cloneCommand('darwin', '/a', '/b')).toEqual(['/bin/cp', '-c', '-R', '-p', '/a', '/b'])
  expect([cloneCommand('linux', '/a', '/b'), cloneCommand('win32', '/a', '/b')]).toEqual([undefined, undefined])
})
