import type { Command } from 'commander'
import spawn from 'cross-spawn'
import { once } from 'node:events'
import os from 'node:os'
import path from 'node:path'
import type { TopicDataOf } from '@shared/api'
import type { OperatorClient } from '@shared/api/client'
import { Failure, messageOf } from '@shared/failure'
import { findOrStartHost } from '../../attach'
import { childEnvironment } from '../../../base/process/spawn'
import { pastShim } from '../../../base/process/windows-commands'
import type { Exit } from '../../../supervision/terminals/terminal'
import { examples, globalOptions, print, say } from '../invocation'
import { intendedWorkspace, refuseUnderAgent, requireWorkspace, waitingFor } from '../operate'

type Program = NonNullable<TopicDataOf<'launch.program'>['program']>

interface Options {
  task: string
  taskKey?: string
  project?: string[]
  model?: string
}

/** The subscription stays: the host ends the launch if this process goes. */
function programOf(operator: OperatorClient, launch: string): Promise<Program> {
  return new Promise((resolve, reject) => {
    const receive = ({ program, ending }: TopicDataOf<'launch.program'>): void =>
      program ? resolve(program) : reject(new Failure('not_started', ending ?? 'It was not started.'))
    operator.subscribe('launch.program', { launch }, receive, reject)
  })
}

async function runHere(operator: OperatorClient, launch: string, program: Program, json: boolean): Promise<Exit> {
  const { command, cwd, env } = program
  const [file = '', ...args] = pastShim(command)
  const PATH = [process.env.PATH, env.PATH].filter(Boolean).join(path.delimiter)
  // With --json, stdout is for the one value at the end.
  const child = spawn(file, args, { cwd, env: childEnvironment({ ...env, PATH }), stdio: [0, json ? 2 : 1, 2] })
  // Ctrl-C reaches the program too, and what it means is the program's to say.
  process.on('SIGINT', () => {})
  if (child.pid !== undefined) {
    const told = operator.request('launches.started', { launch, pid: child.pid })
    told.then(
      ({ wanted }) => wanted || child.kill(),
      () => child.kill(),
    )
  }
  await once(child, 'exit').catch((cause: unknown) => {
    throw new Failure('cannot_start', `${file} could not be started: ${messageOf(cause)}`, { cause })
  })
  return child.signalCode ? { signal: os.constants.signals[child.signalCode] } : { code: child.exitCode ?? undefined }
}

async function run(launcher: string, { task, taskKey, project, model }: Options, command: Command): Promise<void> {
  refuseUnderAgent()
  const root = intendedWorkspace(command)
  requireWorkspace(root)
  const operator = await findOrStartHost(root)
  try {
    const { launch } = await operator.request('launches.begin', {
      launcher,
      task,
      task_key: taskKey,
      projects: project,
      model,
    })
    const program = await waitingFor('its worktree', programOf(operator, launch))
    say(`${program.env.SWARMDECK_AGENT} starts in ${program.cwd}`)
    const exit = await runHere(operator, launch, program, globalOptions(command).json === true)
    const ended = await operator.request('launches.exited', { launch, ...exit })
    print(command, { json: ended, text: `${ended.agent}: ${ended.evidence}`, failed: ended.outcome !== 'succeeded' })
  } finally {
    operator.close()
  }
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('start an agent in this terminal, in a worktree, already connected')
    .argument('<launcher>', 'claude, codex, gemini, opencode, or a launcher of swarmdeck.yaml')
    .requiredOption('--task <text>', 'what it is to do; the first line is the title')
    .option('--task-key <key>', 'a ticket id, by which duplicates are found')
    .option('--project <names...>', 'the projects that its worktree holds (default: all)')
    .option('--model <name>', "the model, as its program names it (default: the program's own)")
    .action(run)
  examples(command, { 'swarmdeck run claude --task "Round the totals"': 'returns when Claude Code exits' })
}
