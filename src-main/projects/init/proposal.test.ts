import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { parseSettings } from '../../base/workspace/settings-file'
import { settingsJsonSchema } from '../../base/workspace/settings-json-schema'
import { settingsText } from './proposal'
import { recipeFor } from './recipe'

const node = (more = {}) => JSON.stringify({ scripts: { test: 'vitest run' }, devDependencies: {}, ...more })

function recipeOf(files: Record<string, string>) {
  const { setup, gate } = recipeFor({
    has: (...names) => names.some((name) => name in files),
    read: (...names) => names.map((name) => files[name]).find(Boolean) ?? '',
  })
  return [setup?.join(' '), gate?.command.join(' ')]
}

test.each<[Record<string, string>, string?, string?]>([
  [{ 'package.json': node(), 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [{ 'package.json': node() }, 'npm install --no-package-lock', 'npm test'],
  [{ 'package.json': '{"scripts":{"test":"node --test"}}' }, undefined, 'npm test'],
  [
    { 'package.json': node({ scripts: { test: 'echo "no test specified"', build: 'tsc' } }), 'package-lock.json': '' },
    'npm ci',
    'npm run build',
  ],
  [{ 'package.json': node(), 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ 'package.json': node(), 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn test'],
  [
    { 'package.json': node({ packageManager: 'yarn@4.1.0' }), 'yarn.lock': '' },
    'yarn install --immutable',
    'yarn test',
  ],
  [{ 'package.json': node(), 'bun.lock': '', 'yarn.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [
    { 'pyproject.toml': '[dependency-groups]\ndev = ["pytest"]', 'uv.lock': '' },
    'uv sync --frozen',
    'uv run --frozen pytest',
  ],
  [
    { 'pyproject.toml': '[dependency-groups]\nqa = ["pytest>=8"]', 'uv.lock': '' },
    'uv sync --frozen --group qa',
    'uv run --frozen --group qa pytest',
  ],
  [
    { 'pyproject.toml': '[project.optional-dependencies]\nqa = ["pytest"]', 'uv.lock': '' },
    'uv sync --frozen --extra qa',
    'uv run --frozen --extra qa pytest',
  ],
  [
    { 'pyproject.toml': '', 'poetry.lock': '', 'package.json': node({ scripts: {} }) },
    'poetry install',
    'poetry run pytest',
  ],
  [{ 'pyproject.toml': '', 'uv.lock': '', Makefile: 'check:\n\tpytest' }, 'uv sync --frozen', 'make check'],
  [{ 'package.json': '{"workspaces":["a"]}', 'package-lock.json': '' }, 'npm ci', 'npm test --workspaces --if-present'],
  [{ 'package.json': '{}', 'pnpm-workspace.yaml': 'packages: [a]' }, 'pnpm install', 'pnpm --recursive test'],
  [{ 'Cargo.toml': '' }, undefined, 'cargo test'],
  [{ 'go.mod': '' }, undefined, 'go test ./...'],
  [{ 'pom.xml': '', mvnw: '' }, undefined, './mvnw test'],
  [{ 'build.gradle.kts': '' }, undefined, 'gradle test'],
  [{ 'README.md': '' }, undefined, undefined],
])('%j is set up with %s and judged by %s', (files, setup, gate) => {
  expect(recipeOf(files)).toEqual([setup, gate])
})

const check = new AjvJsonSchemaValidator().getValidator(settingsJsonSchema())

test('a proposal reads back as it was meant, whatever the projects and files are called', () => {
  const name = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('null', 'Null', '1.10', 'a: b', '-', '.', 'é\n'))
  const property = fc.property(
    name.filter((one) => one !== '__proto__'),
    name,
    (project, file) => {
      const command = ['make', file]
      const one = { project, setup: command, gate: { name: 'test' as const, command }, copy: [], quiet: [file] }
      const values = parseSettings(Buffer.from(settingsText([one, { project: `${project}2`, copy: [], quiet: [] }])))
      expect(values).toMatchObject({
        projects: { [project]: { worktree: { setup: command } } },
        checks: [{ command, gate: true, projects: [project] }],
        quiet_paths: [file],
      })
    },
  )
  fc.assert(property, { seed: 1 })
})

test.each([
  [
    settingsText([
      {
        project: '.',
        setup: ['npm', 'ci'],
        gate: { name: 'test', command: ['npm', 'test'] },
        copy: ['.env'],
        quiet: ['a'],
      },
    ]),
    true,
  ],
  [
    'target: 1.10\nquiet_paths: a\nchecks: [{name: a, command: [sleep, 1], gate: yes, timeout_s: 60}]\nworktree: {spare: 2}',
    true,
  ],
  ['chekcs: []', false],
  ['checks: [{name: a}]', false],
  ['checks: [{name: a, command: npm test}]', false],
  ['automations: maybe', false],
  ['freshness_minutes: soon', false],
  ['merge: ours', false],
])('the JSON Schema and the host agree about %j', (text, isValid) => {
  expect(check(parse(text)).valid).toBe(isValid)
  const read = expect(() => parseSettings(Buffer.from(text)))
  ;(isValid ? read.not : read).toThrow()
})
