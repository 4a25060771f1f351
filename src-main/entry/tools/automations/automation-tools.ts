import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { automationFieldsSchema } from '@shared/automations'
import type { Automations } from '../../../supervision/automations/automations'
import { type Automation, viewOf } from '../../../supervision/automations/lifecycle'
import type { Scheduler } from '../../../supervision/automations/scheduler'
import { titleOf } from '../../../coordination/sessions/session'
import { type Answer, defineTool, type Tool } from '../tool'

const automationId = z.string().describe('From automation_create or automation_list.')

function answerWith(automation: Automation): Answer {
  return { data: { automation: viewOf(automation) } }
}

function isFolder(given: string, root: string): boolean {
  const folder = path.resolve(root, given)
  return fs.existsSync(folder) && fs.realpathSync.native(folder) === root
}

/** The toolset, and its JSON-RPC methods. A scheduled run gets only `automation_pause_self`, which no other agent gets. */
export function automationTools(
  automations: Automations,
  scheduler: Scheduler,
  root: string,
): { tools: Tool[]; methods: Record<string, Tool> } {
  const managing = {
    toolset: 'automations',
    offeredTo: (agent: string) => automations.enabled && !scheduler.isRun(agent),
  } as const

  const create = defineTool({
    ...managing,
    name: 'automation_create',
    description:
      'Schedules an agent to run a prompt later, once or again and again. Give exactly one of cronExpr, ' +
      'relativeDelayMinutes, and interval with intervalUnit. Each run starts the launcher in a new worktree. ' +
      'A run can pause its automation when there is no more to do, so say in the prompt when that is.',
    effect: 'writes',
    input: automationFieldsSchema,
    summarize: ({ title, prompt }) => title ?? titleOf(prompt),
    run: (fields, _, call) => answerWith(automations.create(fields, call.cause)),
  })
  const update = defineTool({
    ...managing,
    name: 'automation_update',
    description:
      'Changes the fields that you give, and keeps the others. A different schedule makes a paused, failed or ' +
      'completed automation active again; a new title or prompt does not.',
    effect: 'writes',
    input: z.strictObject({ automationId, ...automationFieldsSchema.partial().shape }),
    summarize: (args) => args.automationId,
    run: (args, _, call) => answerWith(automations.update(args.automationId, args, call.cause)),
  })
  const list = defineTool({
    ...managing,
    name: 'automation_list',
    description: "Lists this workspace's automations, each with its schedule, its status and its next run.",
    effect: 'reads',
    input: z.strictObject({}),
    summarize: () => '',
    run: () => ({ data: { automations: automations.list().map(viewOf) } }),
  })
  const remove = defineTool({
    ...managing,
    name: 'automation_delete',
    description: 'Deletes an automation with its past runs, and stops it if it is running. False: there was none.',
    effect: 'destroys',
    input: z.strictObject({ automationId }),
    summarize: (args) => args.automationId,
    run: async (args, _, call) => ({ data: { deleted: await scheduler.delete(args.automationId, call.cause) } }),
  })
  const pauseSelf = defineTool({
    name: 'automation_pause_self',
    description:
      'You are a scheduled run. Call this when more runs would be of no use, because the goal is met or needs a ' +
      'person. This run goes on, and no other starts until somebody resumes the schedule. False: it was not active.',
    toolset: 'automations',
    effect: 'writes',
    input: z.strictObject({}),
    offeredTo: (agent) => automations.enabled && scheduler.isRun(agent),
    summarize: () => '',
    run: (_, caller, call) => ({ data: { paused: automations.pause(caller.agent, call.cause) } }),
  })
  const pause = defineTool({
    ...managing,
    name: 'automation/pause',
    description: 'Pauses an automation. False if it is unknown, not active, or of another workspace.',
    effect: 'writes',
    input: z.strictObject({ automationId, workspace: z.string().optional().describe("The workspace's root folder.") }),
    summarize: (args) => args.automationId,
    run: (args, _, call) => ({
      data: { paused: isFolder(args.workspace ?? root, root) && automations.pause(args.automationId, call.cause) },
    }),
  })
  const checkTaskBinding = defineTool({
    ...managing,
    name: 'automation/checkTaskBinding',
    description: 'Whether an active or paused automation works under a task key.',
    effect: 'reads',
    input: z.strictObject({ targetTaskId: z.string().describe('The task key.') }),
    summarize: (args) => args.targetTaskId,
    run: (args) => ({ data: { bound: automations.binds(args.targetTaskId) } }),
  })

  return {
    tools: [create, update, list, remove, pauseSelf],
    methods: {
      'automation/create': create,
      'automation/update': update,
      'automation/list': list,
      'automation/delete': remove,
      [pause.name]: pause,
      [checkTaskBinding.name]: checkTaskBinding,
    },
  }
}
