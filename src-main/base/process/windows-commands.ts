// On Windows, cmd.exe runs a batch file. It cuts an argument at its first line end, and acts on signs such as `&` in it.
import fs from 'node:fs'
import path from 'node:path'
import { Failure } from '@shared/failure'

const BATCH_FILE = /\.(cmd|bat)$/i
// The line by which a shim of npm, pnpm or Yarn starts its program: Node with its options or nothing, a file, and `%*`.
const SHIM_LINE =
  /(?:(?<node>"%_prog%"|\bnode)(?<options>(?: +--\S+)*) +|^\s*@?)"%(?:dp0%|~dp0)\\(?<target>[^"%]+)" +%\*\s*$/m
const READ_BY_CMD = /[\r\n"%^&|<>!]/

/** The command that a package manager's `.cmd` shim stands for, so that cmd.exe never sees it. Any other is as given. */
export function pastShim(command: readonly string[], system = process.platform): readonly string[] {
  const [file = '', ...args] = command
  if (system !== 'win32' || !BATCH_FILE.test(file) || !path.isAbsolute(file) || !fs.existsSync(file)) return command
  const text = fs.readFileSync(file, 'utf8')
  const { node, options = '', target } = SHIM_LINE.exec(text)?.groups ?? {}
  if (target === undefined) return command
  const program = path.join(path.dirname(file), ...target.split('\\'))
  if (node === undefined) return /\.exe$/i.test(program) ? [program, ...args] : command
  if (node !== 'node' && !text.includes('"_prog=node"')) return command
  const beside = path.join(path.dirname(file), 'node.exe')
  return [fs.existsSync(beside) ? beside : 'node.exe', ...(options.match(/\S+/g) ?? []), program, ...args]
}

/** What to give node-pty. On Windows it would split an argument that begins and ends with a quote, so it gets a line. */
export function forTerminal(command: readonly string[], system = process.platform): [string, string[] | string] {
  const [file = '', ...args] = pastShim(command, system)
  if (system !== 'win32') return [file, args]
  if (!BATCH_FILE.test(file)) return [file, args.map(quoted).join(' ')]
  if (!args.some((arg) => READ_BY_CMD.test(arg))) return [file, args]
  const message = `${file} is a batch file, so cmd.exe would act on a line end or a sign such as "&" in its arguments.`
  const hint = 'Name the program that it starts in the launcher, or have it read the task from SWARMDECK_TASK.'
  throw new Failure('cannot_start', message, { hint })
}

/** Backslashes count only before a quote, where they are doubled. */
function quoted(arg: string): string {
  const escaped = arg.replace(/(\\*)("|$)|\\+/g, (all, slashes: string | undefined, quote: string) =>
    slashes === undefined ? all : `${slashes}${slashes}${quote && '\\"'}`,
  )
  return `"${escaped}"`
}
