import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { findWorkspaceRoot } from './root'
import { Workspace } from './workspace'

const YAML = 'projects:\n  café:\n    repo: git@example.invalid:a.git\n    tags: [backend]\n'
const CAFE = {
  name: 'café',
  path: 'café',
  repo: 'git@example.invalid:a.git',
  tags: ['backend'],
  provides: [],
  dependsOn: [],
}

function workspaceWith(files: Record<string, string | Buffer>) {
  const { home } = sandbox()
  writeFiles(home, files)
  return new Workspace(home)
}

test.each([
  ['a BOM', `\uFEFF${YAML}`],
  ['CRLF', YAML.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${YAML}`, 'utf16le')],
  ['big-endian UTF-16 and no BOM', Buffer.from(YAML, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(YAML, 'latin1')],
  ['no-break spaces', YAML.replaceAll(' ', '\u00a0')],
  ['one tag for a list', YAML.replace('[backend]', 'backend')],
  ['keys of other tools', `defaults: { a: 1 }\n${YAML}    type: service\n`],
  ['a shared block', `all: &all { tags: backend }\n${YAML.replace('tags: [backend]', '<<: *all')}`],
])('a manifest with %s reads like the clean one', (_, content) => {
  expect(workspaceWith({ '.meta.yaml': content }).listed()).toEqual([CAFE])
})

test('a JSON manifest keeps its order and its odd names', () => {
  const text =
    '\uFEFF{\r\n\t"projects": {"cloud/_stacks/dns": "u", "@acme/http": {"path": ".\\\\libs\\\\http\\\\"}, "2": null, "__proto__": "u"}}'
  const paths = workspaceWith({ '.meta': text })
    .listed()
    .map((project) => project.path)
  expect(paths).toEqual(['cloud/_stacks/dns', 'libs/http', '2', '__proto__'])
})

test.each<Record<string, string>>([
  { '.meta': '42\n' },
  { '.meta.yaml': 'name: other\n' },
  { '.meta/plugins/x': '' },
  { '.meta.json': '' },
])('%j belongs to another tool', (files) => {
  const repo = sandbox().repo('repo', files)
  expect(new Workspace(repo.dir).listed()).toMatchObject([{ name: '.', path: '' }])
})

test.each([
  ['.meta.yaml', 'projects:\n  a: u\n  a: v\n', '.meta.yaml, line 3: "a" is given twice'],
  ['.meta.yaml', 'projects:\n  a: [unclosed\n', '.meta.yaml, line 2'],
  ['.meta.yml', 'projects:\n  a:\n    tags: { b: c }\n', '.meta.yml, line 3: projects.a.tags'],
  ['.meta.yaml', '\nprojects: [a]\n', 'line 2: projects: expected a map'],
  ['.meta.yaml', '```yaml\nprojects:\n  a: u\n```', 'line 1: remove the Markdown fence'],
  ['.meta', '{\n"projects": {\n"a" "u"}}', '.meta, line 3'],
])('a broken %s names its line: %j', (file, text, message) => {
  const workspace = workspaceWith({ [file]: text })
  expect(() => workspace.listed()).toThrow(message)
})

test('the manifest is read again when it changes, and is missed when it goes', () => {
  const workspace = workspaceWith({ '.meta.yaml': YAML, '../.meta.yaml': YAML })
  writeFiles(workspace.root, { '.meta.yaml': 'projects: { other: u }' })
  expect(workspace.listed()).toMatchObject([{ name: 'other' }])
  fs.rmSync(path.join(workspace.root, '.meta.yaml'))
  expect(() => workspace.listed()).toThrow('has gone')
})

test('a project must be a repository of its own, inside the workspace', () => {
  const box = sandbox()
  const manifest = 'projects: { real: u, link: u, absent: u, plain: u, hollow: u, out: u, up: { path: ../ws-other } }'
  const root = box.repo('ws', { '.meta.yaml': manifest, 'plain/file': '' })
  const real = box.repo('ws/real')
  fs.mkdirSync(path.join(root.dir, 'hollow/.git'), { recursive: true })
  fs.symlinkSync(real.dir, path.join(root.dir, 'link'))
  fs.symlinkSync(box.repo('ws-other').dir, path.join(root.dir, 'out'))
  fs.symlinkSync(root.dir, path.join(box.root, 'shortcut'))
  const workspace = new Workspace(path.join(box.root, 'shortcut'))
  expect(workspace.listed().map((listed) => workspace.tryOpen(listed))).toMatchObject([
    { dir: real.dir },
    { dir: real.dir },
    ...['not_cloned', 'not_a_repository', 'not_a_repository', 'outside_workspace', 'outside_workspace'].map((code) => ({
      code,
    })),
  ])
  expect(workspace.locate('real/a/b')).toMatchObject({ project: { name: 'real' }, path: 'a/b' })
  expect(workspace.locate('really')).toMatchObject({ project: { name: '.' }, path: 'really' })
})

test('a folder of repositories lists those directly inside it', () => {
  const box = sandbox()
  for (const name of ['all/b', 'all/a', 'all/deep/c']) box.repo(name)
  expect(new Workspace(path.join(box.root, 'all')).listedWithRoot()).toMatchObject([{ name: 'a' }, { name: 'b' }])
})

test('a folder belongs to the manifest above it only if that lists its repository', () => {
  const box = sandbox()
  const [listed, stray] = [box.repo('ws/listed', { 'src/a': '' }), box.repo('ws/stray')]
  writeFiles(box.root, { 'ws/.meta.yaml': 'projects: { listed: u }' })
  listed.git('worktree', 'add', path.join(box.root, 'linked'))
  const roots = [path.join(listed.dir, 'src'), path.join(box.root, 'linked/src'), stray.dir].map((dir) =>
    findWorkspaceRoot(dir),
  )
  expect(roots).toEqual([path.join(box.root, 'ws'), path.join(box.root, 'ws'), stray.dir])
})
