import type { z } from 'zod'
import type { Effect, Toolset } from '@shared/calls'
import type { Notice } from '@shared/notices'
import type { Call, Caller } from '../../base/calls/call'
import type { Overlap } from '../../coordination/overlaps/overlap'

export interface Answer {
  /** Becomes `structuredContent`, and is written out as the text. Words of agents go under a key `untrusted`. */
  data: Record<string, unknown>
  isError?: boolean
  /** A line in our own words that opens the text, even before the notices. `structuredContent` has it too. */
  headline?: string
  /** The session that this call acted for, whose notices ride on the result. */
  session?: string
  /** Notices that `data` already holds, and that must not ride on the result a second time. */
  carried?: readonly Notice[]
  /** Notices that ride on the result beyond the usual three. */
  mustTell?: readonly Notice[]
  /** What this call's land or sync went past, untold. */
  passed?: readonly Overlap[]
  /** Keys of `data` that the text leaves out, because the headline or the notices say the same. */
  omitFromText?: readonly string[]
  /** The earlier call whose result this is. */
  resultOf?: string
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string
  description: string
  toolset: Toolset
  effect: Effect
  /** A `z.strictObject`, strict at every depth, with a few words on each argument that its name does not explain. */
  input: Input
  /** The tool's calls take turns, fairly between agents, and are refused with the code `busy` when too many wait. */
  expensive?: boolean
  /** The tool reads branches, so remotes are fetched before it runs. If that fails, the answer is marked `stale`. */
  fetches?: 'when_stale' | 'always'
  /**
   * `reports`, which every swarm tool does, tells the agent when the link to other machines is lost. `hears` also reads
   * their latest sessions before the tool runs.
   */
  otherMachines?: 'reports' | 'hears'
  /** Whether this agent is shown the tool and may call it, as things are now. Without it, every agent is. */
  offeredTo?(agent: string): boolean
  /** Agents that were not given the tool's toolset may call it too. */
  unrestricted?: boolean
  /** A few words for the operator's list of calls. */
  summarize(args: z.output<Input>): string
  /** Throws a `Failure` to refuse. */
  run(args: z.output<Input>, caller: Caller, call: Call): Answer | Promise<Answer>
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool
}

export interface Riding {
  notices: Notice[]
  /** Call once the result has been sent whole, and never for a replay. `cut` says that `data` was shortened. */
  delivered(cut: boolean): void
}

/** Works out the notices that ride on a result. `answer` is missing when the tool threw. */
export type NoticeRider = (caller: Caller, call: Call, answer: Answer | undefined) => Promise<Riding>
