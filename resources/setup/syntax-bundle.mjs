// Writes out/syntax: the parser's thread, and the WebAssembly of tree-sitter and its grammars with their licences.
// Nothing else of the grammars' packages is used, so package.json denies their install scripts.
import fs from 'node:fs'
import path from 'node:path'
import { build } from 'vite'
import { root } from './run.mjs'

const PACKAGES = {
  'web-tree-sitter': ['web-tree-sitter.wasm'],
  'tree-sitter-typescript': ['tree-sitter-typescript.wasm', 'tree-sitter-tsx.wasm'],
  'tree-sitter-javascript': ['tree-sitter-javascript.wasm'],
  'tree-sitter-python': ['tree-sitter-python.wasm'],
  'tree-sitter-go': ['tree-sitter-go.wasm'],
  'tree-sitter-rust': ['tree-sitter-rust.wasm'],
  'tree-sitter-java': ['tree-sitter-java.wasm'],
  'tree-sitter-json': ['tree-sitter-json.wasm'],
  '@tree-sitter-grammars/tree-sitter-yaml': ['tree-sitter-yaml.wasm'],
}

/** A file that is up to date is left alone, because a running host or test may be reading it. */
function write(name, content) {
  const file = path.join(root, 'out/syntax', name)
  if (fs.existsSync(file) && fs.readFileSync(file).equals(Buffer.from(content))) return
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, content)
}

/** Part of every build. It is also a global set-up of Vitest, because a thread cannot run TypeScript. */
export default async function bundleSyntax() {
  const { output } = await build({
    configFile: false,
    root,
    logLevel: 'warn',
    resolve: { alias: { '@shared': path.join(root, 'src-shared') } },
    ssr: { noExternal: true },
    build: {
      ssr: 'src-main/projects/syntax/worker.ts',
      target: 'node20.19',
      write: false,
      // The loader of tree-sitter has an `eval` for scripts inside WebAssembly, which the grammars do not have.
      rolldownOptions: { checks: { eval: false } },
    },
  })
  for (const { fileName, code } of output) write(fileName, code)
  const read = (name, file) => fs.readFileSync(path.join(root, 'node_modules', name, file))
  for (const [name, files] of Object.entries(PACKAGES))
    for (const file of files) write(file.replace(/^tree-sitter-/, ''), read(name, file))
  const licences = Object.keys(PACKAGES).map((name) => `${name}\n\n${read(name, 'LICENSE').toString()}`)
  write('LICENSES.txt', licences.join('\n\n'))
}
