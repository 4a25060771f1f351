import { parse as parseToml } from 'smol-toml'
import { z } from 'zod'
import { Failure, messageOf } from '@shared/failure'
import { buildSystemsIn, commandFor, type Folder } from '../repos/build-systems'

/** The files that `recipeFor` may read. */
export const DESCRIBING_FILES = [
  'package.json',
  'pnpm-workspace.yaml',
  'pyproject.toml',
  'GNUmakefile',
  'makefile',
  'Makefile',
]

/** How a project is installed and judged, as far as its top folder tells. */
export interface Recipe {
  setup?: string[]
  gate?: { name: 'test' | 'build'; command: string[] }
}

const groups = z.record(z.string(), z.unknown()).default({})
const pyprojectSchema = z.object({
  project: z.object({ 'optional-dependencies': groups }).prefault({}),
  'dependency-groups': groups,
})

/** The gate is the first test command there is, or else the first build. The set-up is for the same build system, if it needs one. */
export function recipeFor(folder: Folder): Recipe {
  const systems = buildSystemsIn(folder)
  const tests = commandFor(systems, 'test')
  const chosen = tests ?? commandFor(systems, 'build')
  const names = [...(chosen ? [chosen.system] : []), ...systems.map(({ name }) => name)]
  const setup = names.map((name) => setupOf(name, folder)).find(Boolean)
  if (!chosen) return { setup, gate: testsOfPackages(names, folder) }
  const command = chosen.system === 'python' && folder.has('uv.lock') ? uv('run', folder, 'pytest') : chosen.command
  return { setup, gate: { name: tests ? 'test' : 'build', command } }
}

/** For a repository whose top only holds folders such as `api` and `web`: one set-up and one gate for those with tests. */
export function recipeForFolders(folders: ReadonlyMap<string, Folder>, platform = process.platform): Recipe {
  const recipes = [...folders].map(([name, folder]) => ({ name, ...recipeFor(folder) }))
  const tested = recipes.filter(({ gate }) => gate?.name === 'test')
  const inTurn = (commandOf: (recipe: Recipe) => string[] | undefined): string[] | undefined => {
    const steps = tested.flatMap((one) => (commandOf(one) ? [`cd ${one.name} && ${commandOf(one)?.join(' ')}`] : []))
    if (steps.length === 0) return undefined
    return [...(platform === 'win32' ? ['cmd', '/c'] : ['sh', '-c']), steps.join(' && cd .. && ')]
  }
  const command = inTurn(({ gate }) => gate?.command)
  return { setup: inTurn(({ setup }) => setup), gate: command && { name: 'test', command } }
}

/** The top of a monorepo may have no script of its own. */
function testsOfPackages(systems: readonly string[], folder: Folder): Recipe['gate'] {
  if (systems.includes('pnpm') && /^packages:/m.test(folder.read('pnpm-workspace.yaml')))
    return { name: 'test', command: ['pnpm', '--recursive', 'test'] }
  if (systems.includes('npm') && folder.read('package.json').includes('"workspaces"'))
    return { name: 'test', command: ['npm', 'test', '--workspaces', '--if-present'] }
  return undefined
}

/** Each installs what the lock file says, and leaves that file alone. Cargo, Go, Maven and Gradle fetch as they build. */
function setupOf(system: string, folder: Folder): string[] | undefined {
  if (system === 'python') {
    if (folder.has('uv.lock')) return uv('sync', folder)
    return folder.has('poetry.lock') ? ['poetry', 'install'] : undefined
  }
  if (!['npm', 'pnpm', 'yarn', 'bun'].includes(system)) return undefined
  const manifest = folder.read('package.json')
  if (system === 'npm' && folder.has('package-lock.json', 'npm-shrinkwrap.json')) return ['npm', 'ci']
  if (system !== 'npm' && folder.has('pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb')) {
    const isNewYarn = system === 'yarn' && (folder.has('.yarnrc.yml') || /"yarn@(?!1\.)/.test(manifest))
    return [system, 'install', isNewYarn ? '--immutable' : '--frozen-lockfile']
  }
  if (!/"(\w*[dD]ependencies|workspaces)"/.test(manifest) && !folder.has('pnpm-workspace.yaml')) return undefined
  return system === 'npm' ? ['npm', 'install', '--no-package-lock'] : [system, 'install']
}

function uv(verb: 'sync' | 'run', folder: Folder, ...rest: string[]): string[] {
  return ['uv', verb, '--frozen', ...optionsForPytest(folder.read('pyproject.toml')), ...rest]
}

/** By itself uv installs only the group `dev`. Many projects keep pytest in another group, or in an extra. */
function optionsForPytest(text: string): string[] {
  const { project, 'dependency-groups': named } = pyprojectOf(text)
  const holders = (all: Record<string, unknown>): string[] =>
    Object.keys(all).filter((name) => /^[\w.-]+$/.test(name) && /"pytest\b/i.test(JSON.stringify(all[name])))
  const [group] = holders(named)
  if (group !== undefined) return holders(named).includes('dev') ? [] : ['--group', group]
  const [extra] = holders(project['optional-dependencies'])
  return extra === undefined ? [] : ['--extra', extra]
}

function pyprojectOf(text: string): z.output<typeof pyprojectSchema> {
  try {
    return pyprojectSchema.parse(parseToml(text))
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)
    throw new Failure('unreadable', `pyproject.toml cannot be read: ${why}`, { cause: error })
  }
}
