import { expect, test } from 'vitest'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { commandFor, detectBuildSystems } from './build-systems'

const SCRIPTS = '\uFEFF{"scripts": {"build": "b", "test": "t"}}'

function commandsOf(files: Record<string, string>) {
  const { home } = sandbox()
  writeFiles(home, files)
  const systems = detectBuildSystems(home)
  return (['release', 'test', 'clean'] as const)
    .map((task) => commandFor(systems, task)?.command.join(' ') ?? '-')
    .join(', ')
}

test.each<[Record<string, string>, string]>([
  [{ 'package.json': SCRIPTS }, 'npm run build, npm test, -'],
  [{ 'package.json': SCRIPTS, 'pnpm-lock.yaml': '' }, 'pnpm run build, pnpm test, -'],
  [{ 'package.json': '{"packageManager": "yarn@4.1.0", "scripts": {"clean": "c"}}' }, '-, -, yarn run clean'],
  [{ 'package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }, '-, -, -'],
  [{ 'package.json': '{}', 'Cargo.toml': '' }, 'cargo build --release, cargo test, cargo clean'],
  [{ 'go.mod': '' }, 'go build ./..., go test ./..., go clean ./...'],
  [{ Makefile: 'clean := no\r\napp: main.o\r\nlint check: app\r\n' }, 'make, make check, -'],
  [{ Makefile: '.PHONY: clean\nclean:\n\trm -r out\n' }, '-, -, make clean'],
  [{ 'pom.xml': '' }, 'mvn package -DskipTests, mvn test, mvn clean'],
  [{ 'build.gradle.kts': '', gradlew: '' }, './gradlew build, ./gradlew test, ./gradlew clean'],
  [{ 'pyproject.toml': '' }, 'python3 -m build, python3 -m pytest, -'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv build, uv run pytest, -'],
])('%j runs: %s', (files, commands) => expect(commandsOf(files)).toBe(commands))

test('a broken package.json is an error, not a project with nothing to build', () => {
  expect(() => commandsOf({ 'package.json': '{' })).toThrow('package.json cannot be read')
})
