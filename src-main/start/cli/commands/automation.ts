import type { Command } from 'commander'
import { type Output, say } from '../invocation'
import { type Operating, operatorAction, waitingFor } from '../operate'
import { oneLine, table } from '../terminal-text'

async function list({ operator }: Operating): Promise<Output> {
  const { enabled, automations } = await operator.request('automations.list', {})
  const rows = automations.map((one) => [one.automationId, one.lifecycleStatus, one.schedule, one.title])
  const text = table(['automation', 'status', 'schedule', 'title'], rows, 'There are no automations.')
  return { json: automations, text: enabled ? text : `${text}\nAutomations are off in this workspace.` }
}

async function run({ operator }: Operating, automationId: string): Promise<Output> {
  if ((await operator.request('pause.get', {})).paused)
    say('Everything is paused. This run starts all the same, and its lands wait for "swarmdeck resume".')
  const ran = await waitingFor('the run to end', operator.request('automations.run', { automationId, wait: true }))
  const { automations } = await operator.request('automations.list', {})
  const automation = automations.find((one) => one.automationId === automationId)
  const work = ran.task && `\nIts task ${ran.task.task} is ${ran.task.status}: ${oneLine(ran.task.why, 600)}`
  const ending = `${ran.ending} The automation is ${automation?.lifecycleStatus ?? 'deleted'}.`
  return {
    json: { ...ran, automation },
    text: `${ran.output}\n\n${ending}${work ?? ''}`.trimStart(),
    failed: ran.status !== 'succeeded',
  }
}

async function pause({ operator }: Operating, automationId: string): Promise<Output> {
  const json = await operator.request('automations.pause', { automationId })
  const text = json.paused ? `${automationId} is paused.` : `There is no active automation ${automationId}.`
  return { json, text, failed: !json.paused }
}

async function resume({ operator }: Operating, automationId: string): Promise<Output> {
  const json = await operator.request('automations.resume', { automationId })
  return { json, text: `${automationId} is active. Its next run is at ${json.nextRunAt}.` }
}

export function addAutomation(program: Command): void {
  const group = program.command('automation').description('list, run, pause and resume scheduled agents')
  group.command('list').description('list the automations').action(operatorAction(list))
  const actions = [
    ['run', 'run one now, and return when the run ends', run],
    ['pause', 'start no more runs of one', pause],
    ['resume', 'make one active again', resume],
  ] as const
  for (const [name, description, act] of actions) {
    group
      .command(name)
      .description(description)
      .argument('<id>', 'from "swarmdeck automation list"')
      .action(operatorAction(act))
  }
}
