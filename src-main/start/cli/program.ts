import { Command, CommanderError } from 'commander'
import { codeOf, type ErrorInfo, Failure, messageOf } from '@shared/failure'
import { addAgent } from './commands/agent'
import { addAutomation } from './commands/automation'
import { addBatch } from './commands/batch'
import { addBackup } from './commands/backup'
import { addCalls } from './commands/calls'
import { addChangesets, addReview } from './commands/changesets'
import { addExport } from './commands/export'
import { addConnect } from './commands/connect'
import { addDemo } from './commands/demo'
import { addDiff } from './commands/diff'
import { addDoctor } from './commands/doctor'
import { addInit } from './commands/init'
import { addMcp } from './commands/mcp'
import { addMessage } from './commands/message'
import { addOpen } from './commands/open'
import { addPause } from './commands/pause'
import { addRevert } from './commands/revert'
import { addRun } from './commands/run'
import { addServe } from './commands/serve'
import { addSessions } from './commands/sessions'
import { addTask } from './commands/task'
import { addStatus } from './commands/status'
import { addTrust } from './commands/trust'
import { VERSION } from '../../host/installation'
import { examples, say } from './invocation'
import { jsonLine } from './terminal-text'

/** In the order of the help. A command imports what is heavy only when it runs, so that all start quickly. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  addOpen,
  addInit,
  addDemo,
  addServe,
  addMcp,
  addConnect,
  addStatus,
  addTask,
  addDiff,
  addRun,
  addAgent,
  addMessage,
  addSessions,
  addCalls,
  addChangesets,
  addReview,
  addRevert,
  addBatch,
  addPause,
  addAutomation,
  addTrust,
  addExport,
  addDoctor,
  addBackup,
]

const FAILED = 1
const WRONG_USAGE = 2

function buildProgram(): Command {
  const program = new Command('swarmdeck')
    .description('Run many coding agents on the same git repositories, and watch, stop or overrule them.')
    .option('--workspace <dir>', 'the workspace (default: the one that holds the current folder)')
    .option('--json', 'print one JSON value')
    .version(VERSION, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .helpCommand('help [command]', "show a command's help")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride()
  for (const add of COMMANDS) add(program)
  examples(program, {
    swarmdeck: 'open the window on this workspace',
    'swarmdeck serve': 'run with no window, as on a build server',
    'swarmdeck calls status:running': 'see what runs now',
    'swarmdeck land CHANGESET --force': 'land a changeset that was stopped',
  })
  return program.addHelpText('after', '\nExit status: 0 done, 1 refused or failed, 2 wrong usage.')
}

function report(error: unknown, json: boolean): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE
  const info: ErrorInfo = error instanceof Failure ? error.info() : { code: 'internal', message: messageOf(error) }
  say(`swarmdeck: ${info.message}${info.hint ? `\n${info.hint}` : ''}`)
  if (json) process.stdout.write(jsonLine({ error: info }))
  return FAILED
}

export async function runCommandLine(args: string[]): Promise<void> {
  // A reader such as `head` may leave early, and a terminal may be closed under a host that is still shutting down.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') process.exitCode = FAILED
    })
  }
  const program = buildProgram()
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    process.exitCode = report(error, program.getOptionValue('json') === true)
  }
}
