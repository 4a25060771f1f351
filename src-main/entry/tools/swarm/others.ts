import { z } from 'zod'
import { Failure } from '@shared/failure'
import { isWithin } from '@shared/paths'
import type { Agents } from '../../../base/agents/agents'
import type { Coordination } from '../../../coordination/coordination'
import { changedFiles, type Session, stateOf, titleOf } from '../../../coordination/sessions/session'
import { cleanPathOrRoot } from '../../../base/workspace/clean-path'
import { defineTool, type Tool } from '../tool'
import { nameArgument, sessionArgument } from './arguments'

// What fits a result with room to spare.
const MAX_SESSIONS = 60
const MAX_PATHS_SHOWN = 8
const MAX_MESSAGE_LENGTH = 4000

function describe(session: Session, path: string): object {
  const shown = (paths: readonly string[]): string[] | undefined => {
    const relevant = paths.filter((one) => isWithin(one, path) || isWithin(path, one))
    return relevant.length > 0 ? relevant.slice(0, MAX_PATHS_SHOWN) : undefined
  }
  const untrusted = {
    title: titleOf(session.task),
    task_key: session.taskKey,
    unmerged_branch: session.branch,
    paths: shown(session.paths),
    claims: shown(session.claims),
    changed: shown(changedFiles(session)),
  }
  return { session: session.id, agent: session.agent, machine: session.machine, state: stateOf(session), untrusted }
}

/** The tools that are about other agents: who they are, what they share with me, and a word to them. */
export function othersTools({ sessions, mailbox }: Coordination, agents: Agents): Tool[] {
  const matching = (path: string, taskKey: string | undefined): Iterable<string> => {
    const there = path === '' ? sessions.live().map(({ id }) => id) : sessions.index.paths.holdersAround(path)
    if (taskKey === undefined) return there
    const keyed = sessions.index.byTaskKey.get(taskKey)
    return path === '' ? keyed : [...there].filter((id) => keyed.has(id))
  }

  const who = defineTool({
    name: 'who',
    description: 'List the live sessions and their files: all, or by path or task key.',
    toolset: 'swarm',
    effect: 'reads',
    otherMachines: 'hears',
    input: z.strictObject({
      path: z.string().optional(),
      task_key: nameArgument.optional(),
      session: sessionArgument,
    }),
    summarize: (args) => args.path ?? args.task_key ?? '',
    run(args, caller) {
      const session = sessions.optional(caller, args.session)?.id
      const path = cleanPathOrRoot(args.path ?? '.')
      const found = new Set<string>()
      for (const one of matching(path, args.task_key)) if (found.add(one).size > MAX_SESSIONS) break
      const listed = [...found].slice(0, MAX_SESSIONS).map((id) => describe(sessions.get(id), path))
      const more = { truncated: true, hint: 'There are more. Ask about a narrower path, or a task key.' }
      return { session, data: { sessions: listed, ...(found.size > MAX_SESSIONS && more) } }
    },
  })

  const send = defineTool({
    name: 'send_message',
    description: 'Send another agent a few words, such as who takes which file.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      to: z.string().describe("The agent's name."),
      text: z
        .string()
        .min(1)
        .max(MAX_MESSAGE_LENGTH)
        .refine((text) => text.trim() !== '', 'A message is not blank.')
        .describe(`Up to ${MAX_MESSAGE_LENGTH} characters.`),
      session: sessionArgument,
    }),
    summarize: ({ to, text }) => `to ${to}: ${titleOf(text)}`,
    run({ to, text, session: id }, caller, call) {
      const session = sessions.optional(caller, id)?.id
      if (to.includes('@')) {
        const hint = 'Say it in your task with task_update: other machines see that.'
        throw new Failure('other_machine', 'Messages do not reach the agents of other machines.', { hint })
      }
      if (agents.get(to).revoked) throw new Failure('agent_revoked', `The agent "${to}" has been revoked.`)
      mailbox.send(to, text, call.cause)
      const away = agents.isGone(to) && {
        guidance: 'That agent is not running, and may never read this. Do not wait for it.',
      }
      return { session, data: { sent: true, to, ...away } }
    },
  })

  return [who, send]
}
