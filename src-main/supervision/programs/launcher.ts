import type { LaunchHooks } from './hook-access'
import type { Server } from './mcp-config'

/** All that one launch hands to its program. */
export interface Brief {
  launch: string
  /** As the operator wrote it. */
  task: string
  /** The first thing to say to the model: the task with its briefing, or on a resume the reason to go on. */
  prompt: string
  /** The conversation to go on with. The worktree and `folder` are at the same paths as before. */
  resume?: string
  model?: string
  /** From the settings. They go before the prompt. */
  furtherArgs: readonly string[]
  /** Nobody will answer it, so it must work without asking and then exit. */
  unattended: boolean
  /** Swarmdeck's tools by name: those that need no permission, and those that do. */
  tools: { allowed: readonly string[]; asked: readonly string[] }
  /** Those of them that the server does not list to this launch. */
  unlistedTools?: readonly string[]
  /** Commands that need no permission, with any further arguments. */
  allowedCommands: readonly string[]
  worktree: string
  /** The projects' own checkouts, of which the worktree holds copies. */
  repositories: readonly string[]
  url: string
  token: string
  hooks: LaunchHooks
  /** The trusted servers of the workspace. */
  servers: ReadonlyMap<string, Server>
  /** For its files: private, outside every repository, and removed when it has ended. */
  folder: string
  /** For what the workspace's later launches of this program should know. It may not exist yet. */
  lastingFolder: string
}

/** How a program is given its brief. No token goes into `args`, which every user of the machine can read. */
export interface Plan {
  args: string[]
  /** The prompt is not among `args`. The host pastes it once the program reports `ready`. */
  pastesPrompt?: boolean
  env?: Record<string, string>
  /** Made first if they are missing, and never removed. */
  folders?: string[]
  /** By absolute path, the content of each. They are removed when the program has ended. */
  files?: Record<string, string>
  /** By absolute path, the target of each. */
  links?: Record<string, string>
  /** Tells the operator what will not work in this launch. */
  notes?: string[]
  /** Saves what the user has told the program from its files. Called as each turn begins and ends, and at its end. */
  keepAnswers?: () => void
}

export interface Launcher {
  name: string
  title: string
  program: string
  /** How to get the program. */
  install?: string
  plan(brief: Brief): Plan
  /** The arguments of a run that must end before any launch starts. Nothing if the program is ready. */
  firstRun?(): string[] | undefined
}

/** `--model NAME` and the further arguments, as all four programs take them. */
export function chosenArgs({ model, furtherArgs }: Brief): string[] {
  return [...(model === undefined ? [] : [`--model=${model}`]), ...furtherArgs]
}
