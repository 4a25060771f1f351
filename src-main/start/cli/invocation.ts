import { type Command, InvalidArgumentError } from 'commander'
import { TOOLSETS, type Toolset, toolsetSchema } from '@shared/calls'
import { locateWorkspace } from '../../base/workspace/locate'
import { jsonLine, terminalSafe } from './terminal-text'

const SCREENFUL = 40

/** What a command has to say, in both forms. */
export interface Output {
  json: unknown
  text: string
  /** The exit status is 1, although there is something to print. */
  failed?: boolean
}

interface GlobalOptions {
  workspace?: string
  json?: boolean
}

export function globalOptions(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>()
}

/** The root of the workspace that a command is about. */
export function workspaceOf(command: Command): string {
  return locateWorkspace(globalOptions(command).workspace)
}

/** Whatever an agent put in it, nothing that is printed can act on the terminal. */
export function print(command: Command, { json, text, failed }: Output): void {
  process.stdout.write(globalOptions(command).json ? jsonLine(json) : `${terminalSafe(text)}\n`)
  if (failed) process.exitCode = 1
}

/** A remark for the person, on stderr, where it does not disturb a script. */
export function say(text: string): void {
  process.stderr.write(`${terminalSafe(text)}\n`)
}

/** Ends a command's help with command lines and what each does. */
export function examples(command: Command, lines: Record<string, string>): Command {
  const width = Math.max(...Object.keys(lines).map((line) => line.length))
  const rows = Object.entries(lines).map(([line, purpose]) => `  ${line.padEnd(width)}  # ${purpose}`)
  return command.addHelpText('after', `\nExamples:\n${rows.join('\n')}`)
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ''}.`,
    )
  }
}

export const LIMIT_HELP = `how many (default: ${SCREENFUL}, or all with --json)`

/** How many rows a list shows: a person reads a screenful, and a script expects them all. */
export function rowsWanted(command: Command): number {
  const { limit } = command.opts<{ limit?: number }>()
  return limit ?? (globalOptions(command).json ? Number.MAX_SAFE_INTEGER : SCREENFUL)
}

export function toolsetList(text: string): Toolset[] {
  const toolsets = toolsetSchema
    .array()
    .min(1)
    .safeParse(
      text
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean),
    )
  if (toolsets.success) return [...new Set(toolsets.data)]
  throw new InvalidArgumentError(`Choose among ${TOOLSETS.join(', ')}, with commas between them.`)
}
