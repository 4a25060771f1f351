import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { Failure, messageOf } from '@shared/failure'
import { decodeText, readUserFile } from '../../base/workspace/text'

export type Task = 'build' | 'release' | 'test' | 'clean'
export type Commands = Partial<Record<Task, string[]>>

export interface BuildSystem {
  name: string
  languages: string[]
  /** Reads the project's files, so it throws if one of them is broken. */
  commands(): Commands
}

export interface Folder {
  has(...names: string[]): boolean
  /** The first of these files that exists, or nothing. */
  read(...names: string[]): string
}

const WINDOWS = process.platform === 'win32'
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile']
// Bun comes before Yarn, because it can keep a `yarn.lock` beside its own.
const NODE_MARKS = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  bun: ['bun.lock', 'bun.lockb'],
  yarn: ['yarn.lock'],
}
const packageSchema = z.object({ scripts: z.record(z.string(), z.unknown()).nullish() })

export function detectBuildSystems(dir: string): BuildSystem[] {
  const names = new Set(fs.readdirSync(dir))
  return buildSystemsIn({
    has: (...wanted) => wanted.some((name) => names.has(name)),
    read(...wanted) {
      const name = wanted.find((one) => names.has(one))
      const bytes = name && readUserFile(path.join(dir, name))
      return bytes ? decodeText(bytes) : ''
    },
  })
}

/** The build systems of a project. For a task, the first that has a command for it is used. */
export function buildSystemsIn(folder: Folder): BuildSystem[] {
  return [node, cargo, go, make, maven, gradle, python].flatMap((detect) => detect(folder) || [])
}

export function commandFor(
  systems: readonly BuildSystem[],
  task: Task,
): { system: string; command: string[] } | undefined {
  for (const system of systems) {
    const commands = system.commands()
    const command = commands[task] ?? (task === 'release' ? commands.build : undefined)
    if (command) return { system: system.name, command }
  }
  return undefined
}

function node(folder: Folder): BuildSystem | false {
  if (!folder.has('package.json')) return false
  const text = folder.read('package.json')
  const locked = Object.entries(NODE_MARKS).find(([, files]) => folder.has(...files))?.[0] ?? 'npm'
  const name = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text)?.[1] ?? locked
  const commands = (): Commands => {
    const scripts = scriptsOf(text)
    const script = (task: string): string[] | undefined => {
      const line = scripts[task]
      // `npm init` writes a test script that only fails.
      return typeof line === 'string' && !line.includes('no test specified') ? [name, 'run', task] : undefined
    }
    // `bun test` is Bun's own runner, whatever the script says.
    const test = script('test') && (name === 'bun' ? script('test') : [name, 'test'])
    return { build: script('build'), test, clean: script('clean') }
  }
  return { name, languages: ['javascript', ...(folder.has('tsconfig.json') ? ['typescript'] : [])], commands }
}

function scriptsOf(text: string): Record<string, unknown> {
  try {
    return packageSchema.parse(JSON.parse(text)).scripts ?? {}
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)
    throw new Failure('unreadable', `package.json cannot be read: ${why}`, { cause: error })
  }
}

function cargo(folder: Folder): BuildSystem | false {
  const commands = (): Commands => ({
    build: ['cargo', 'build'],
    release: ['cargo', 'build', '--release'],
    test: ['cargo', 'test'],
    clean: ['cargo', 'clean'],
  })
  return folder.has('Cargo.toml') && { name: 'cargo', languages: ['rust'], commands }
}

function go(folder: Folder): BuildSystem | false {
  const all = (verb: string): string[] => ['go', verb, './...']
  const commands = (): Commands => ({ build: all('build'), test: all('test'), clean: all('clean') })
  return folder.has('go.mod') && { name: 'go', languages: ['go'], commands }
}

function make(folder: Folder): BuildSystem | false {
  const commands = (): Commands => {
    const rules = folder.read(...MAKEFILES).matchAll(/^([^\s#:=][^#:=\n]*):(?!:?:?=)/gm)
    const targets = [...rules].flatMap(([, names = '']) => names.trim().split(/\s+/))
    const target = (...names: string[]): string[] | undefined => {
      const name = names.find((one) => targets.includes(one))
      return name === undefined ? undefined : ['make', name]
    }
    // Plain `make` runs the first target, which is no build if it is one of these.
    const first = targets.find((name) => !name.startsWith('.')) ?? ''
    const byDefault = /^(test|check|clean|help|install|lint|deploy)$/.test(first) ? target('all') : ['make']
    return { build: target('build') ?? byDefault, test: target('test', 'check'), clean: target('clean') }
  }
  return folder.has(...MAKEFILES) && { name: 'make', languages: [], commands }
}

function wrapperOr(folder: Folder, wrapper: string, program: string): string {
  return folder.has(wrapper) ? `.${path.sep}${wrapper}` : program
}

function maven(folder: Folder): BuildSystem | false {
  const program = wrapperOr(folder, WINDOWS ? 'mvnw.cmd' : 'mvnw', 'mvn')
  const commands = (): Commands => ({
    build: [program, 'package', '-DskipTests'],
    test: [program, 'test'],
    clean: [program, 'clean'],
  })
  return folder.has('pom.xml') && { name: 'maven', languages: ['java'], commands }
}

function gradle(folder: Folder): BuildSystem | false {
  const program = wrapperOr(folder, WINDOWS ? 'gradlew.bat' : 'gradlew', 'gradle')
  const commands = (): Commands => ({ build: [program, 'build'], test: [program, 'test'], clean: [program, 'clean'] })
  const kotlin = folder.has('build.gradle.kts', 'settings.gradle.kts')
  const languages = kotlin ? ['java', 'kotlin'] : ['java']
  return (kotlin || folder.has('build.gradle', 'settings.gradle')) && { name: 'gradle', languages, commands }
}

function python(folder: Folder): BuildSystem | false {
  const packaged = folder.has('pyproject.toml', 'setup.py')
  const commands = (): Commands => {
    const runner = folder.has('uv.lock') ? 'uv' : folder.has('poetry.lock') ? 'poetry' : undefined
    if (runner) return { build: [runner, 'build'], test: [runner, 'run', 'pytest'] }
    const own = WINDOWS ? '.venv\\Scripts\\python' : '.venv/bin/python'
    const program = folder.has('.venv') ? own : WINDOWS ? 'python' : 'python3'
    return { build: packaged ? [program, '-m', 'build'] : undefined, test: [program, '-m', 'pytest'] }
  }
  return (
    (packaged || folder.has('setup.cfg', 'requirements.txt')) && { name: 'python', languages: ['python'], commands }
  )
}
