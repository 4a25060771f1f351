import path from 'node:path'
import { root } from './run.mjs'

/**
 * The rows of each layered folder, top to bottom. What lies in one row imports only from rows below it.
 * `*` stands for every name that has no row.
 */
const ROWS = {
  'src-main': ['start', 'host', 'entry', 'supervision', 'landing', 'projects', 'coordination', 'base'],
  'src-main/start': ['desktop', 'cli', 'demo hook', 'attach signals'],
  'src-main/entry': ['hooks', 'endpoint operator', 'tools http'],
  'src-main/supervision': ['attention', 'tasks', 'automations steering', 'launching', 'programs terminals'],
  'src-main/projects': ['init', 'checks context', 'review worktrees repos history', 'merging', 'syntax'],
  'src-main/base': ['agents sync', 'calls', 'workspace', 'git', 'process store', 'async'],
  'src-renderer': ['main', 'app', 'views', 'entities', 'ui', 'api'],
  'src-renderer/views': ['*', 'view'],
  'src-renderer/entities': [
    'task',
    'agent check terminal',
    'changeset launch permission',
    'session notice call project usage exported-run settings',
    'item-link',
    'navigation',
  ],
}

const segmentsOf = (file) => path.relative(root, file).split(path.sep)

function packageProblem([tree, ...folders], name) {
  if (/^electron($|\/)/.test(name) && !`${tree}/${folders.join('/')}`.startsWith('src-main/start/desktop/'))
    return 'Only src-main/start/desktop/ imports electron.'
  if (tree !== 'src-main' && name.startsWith('node:')) return `${tree} runs in a browser, so it cannot import ${name}.`
  return undefined
}

/** Judges an import in the folder where the two paths part. */
function rowProblem(from, to) {
  const depth = from.findIndex((segment, index) => segment !== to[index])
  if (depth === 0 && to[0].startsWith('src-'))
    return `${from[0]} may not import from ${to[0]}; what both need goes through @shared.`
  const rows = ROWS[from.slice(0, depth).join('/')]
  if (!rows) return undefined
  const names = [from[depth], to[depth]].map((name) => path.parse(name).name)
  const [own, other] = names.map((name) =>
    Math.max(
      rows.findIndex((row) => row.split(' ').includes(name)),
      rows.indexOf('*'),
    ),
  )
  if (own < 0 || other < 0) return `${names[own < 0 ? 0 : 1]} has no row in resources/setup/lint-layers.mjs.`
  return other > own ? undefined : `${names[0]}/ may import only from rows below its own, not from ${names[1]}/.`
}

function importProblem(file, specifier) {
  return specifier.startsWith('.')
    ? rowProblem(segmentsOf(file), segmentsOf(path.resolve(path.dirname(file), specifier)))
    : packageProblem(segmentsOf(file), specifier)
}

const imports = {
  create(context) {
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && importProblem(context.filename, source.value)
      if (message) context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    }
  },
}

export default { meta: { name: 'layers' }, rules: { imports } }
