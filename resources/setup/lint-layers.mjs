import path from 'node:path'
import { root } from './run.mjs'

/** The folders of src-main, top to bottom. A folder imports only from rows below its own. */
const ROWS = [
  ['desktop'],
  ['cli'],
  ['demo'],
  ['host'],
  ['endpoint', 'operator'],
  ['tools', 'http'],
  ['automations'],
  ['launching', 'knowledge', 'context', 'machines'],
  ['landing'],
  ['checks'],
  ['review', 'worktrees', 'repos', 'history'],
  ['coordination'],
  ['sync', 'terminals', 'agents'],
  ['calls'],
  ['workspace'],
  ['git'],
  ['process', 'store'],
]

function placeOf(file) {
  const [tree, folder] = path.relative(root, file).split(path.sep)
  return { tree, folder, row: ROWS.findIndex((row) => row.includes(folder)) }
}

function rowProblem(from, to) {
  if (from.folder === to.folder) return undefined
  const unplaced = [from, to].find(({ row }) => row < 0)
  if (unplaced) return `${unplaced.folder}/ has no row in resources/setup/lint-layers.mjs.`
  return to.row > from.row
    ? undefined
    : `${from.folder}/ may import only from rows below its own, not from ${to.folder}/.`
}

function packageProblem(from, name) {
  const inMain = from.tree === 'src-main'
  if (/^electron($|\/)/.test(name) && !(inMain && from.folder === 'desktop'))
    return 'Only src-main/desktop/ imports electron.'
  if (!inMain && name.startsWith('node:')) return `${from.tree} runs in a browser, so it cannot import ${name}.`
  return undefined
}

function importProblem(file, specifier) {
  const from = placeOf(file)
  if (!specifier.startsWith('.')) return packageProblem(from, specifier)
  const to = placeOf(path.resolve(path.dirname(file), specifier))
  if (from.tree === to.tree) return from.tree === 'src-main' ? rowProblem(from, to) : undefined
  return to.tree.startsWith('src-')
    ? `${from.tree} may not import from ${to.tree}; what both need goes through @shared.`
    : undefined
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
