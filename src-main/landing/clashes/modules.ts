import path from 'node:path'
import { folderOf, foldersAbove, joinPath } from '@shared/paths'
import type { CodeGrammar } from '../../projects/syntax/names/read-names'

/** One commit's files. */
export interface Files {
  has(file: string): Promise<boolean>
  text(file: string): Promise<string | undefined>
}

type Places = (file: string, from: string, files: Files) => string[] | Promise<string[]>

const SCRIPT_ENDINGS = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mjs', '.cjs']

function nearestFirst(file: string): string[] {
  return ['', ...foldersAbove(file)].toReversed()
}

async function first(paths: readonly string[], files: Files): Promise<string | undefined> {
  for (const one of paths) if (await files.has(one)) return one
  return undefined
}

/** `@/x` and `~/x` mean a package's root or its `src` almost wherever they are set up. Other aliases are not followed. */
const script: Places = (file, from) => {
  const aliased = /^[@~]\/(.+)/.exec(from)?.[1]
  const roots = nearestFirst(file).flatMap((folder) => [joinPath(folder, 'src'), folder])
  const relative = /^\.\.?(\/|$)/.test(from) ? [path.posix.join(folderOf(file), from, '.')] : []
  return (aliased ? roots.map((root) => joinPath(root, aliased)) : relative).flatMap((named) => [
    // TypeScript names a file by what it compiles to.
    ...['ts$2', 'tsx'].map((ending) => named.replace(/\.([cm]?)js(x?)$/, `.$1${ending}`)),
    named,
    ...SCRIPT_ENDINGS.map((ending) => named + ending),
    ...SCRIPT_ENDINGS.map((ending) => path.posix.join(named, `index${ending}`)),
  ])
}

const python: Places = async (file, from, files) => {
  const [, dots = '', name = ''] = /^(\.*)(.*)/.exec(from) ?? []
  const roots = dots ? nearestFirst(file).slice(dots.length - 1, dots.length) : []
  // An absolute import never starts inside a package.
  for (const folder of dots ? [] : nearestFirst(file))
    if (!(await files.has(joinPath(folder, '__init__.py')))) roots.push(folder, joinPath(folder, 'src'))
  return roots.flatMap((root) => {
    const module = path.posix.join(root, ...name.split('.'))
    return [path.posix.join(module, '__init__.py'), ...(name ? [`${module}.py`, `${module}.pyi`] : [])]
  })
}

const rust: Places = async (file, from, files) => {
  const rootsIn = (folder: string): string[] => ['lib.rs', 'main.rs'].map((name) => joinPath(folder, name))
  let module = /(^|\/)(mod|lib|main)\.rs$/.test(file) ? folderOf(file) : file.replace(/\.rs$/, '')
  for (const part of from.split('::')) {
    if (part === 'crate') module = folderOf((await first(nearestFirst(file).flatMap(rootsIn), files)) ?? file)
    else if (part === 'super') module = folderOf(module)
    else if (part !== 'self') module = joinPath(module, part)
  }
  return [`${module}.rs`, joinPath(module, 'mod.rs'), ...rootsIn(module)]
}

const java: Places = (file, from) =>
  nearestFirst(file)
    .flatMap((folder) => [folder, joinPath(folder, 'main/java')])
    .map((root) => joinPath(root, `${from.replaceAll('.', '/')}.java`))

const PLACES = { typescript: script, tsx: script, javascript: script, python, rust, java }

async function goPackage(file: string, from: string, files: Files): Promise<string | undefined> {
  const manifests = nearestFirst(file).map((folder) => joinPath(folder, 'go.mod'))
  const manifest = await first(manifests, files)
  const module = manifest && /^module\s+"?([^\s"]+)/m.exec((await files.text(manifest)) ?? '')?.[1]
  if (!manifest || !module || !`${from}/`.startsWith(`${module}/`)) return undefined
  return [folderOf(manifest), from.slice(module.length + 1)].filter(Boolean).join('/')
}

/** Where the module that `file` calls `from` lies: a file, or in Go a folder. Nothing if it is not surely the project's. */
export async function homeOf(
  grammar: CodeGrammar,
  file: string,
  from: string,
  files: Files,
): Promise<string | undefined> {
  if (grammar === 'go') return from === '' ? folderOf(file) : goPackage(file, from, files)
  return from === '' ? file : first(await PLACES[grammar](file, from, files), files)
}

export function isAtHome(file: string, home: string): boolean {
  return file.endsWith('.go') ? folderOf(file) === home : file === home
}
