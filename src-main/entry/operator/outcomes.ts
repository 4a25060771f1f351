import type { MethodName, OperatorApi, OutputOf } from '@shared/api'
import type { Freshness } from '@shared/api/sync'
import type { z } from 'zod'

export type MethodInput<Name extends MethodName> = z.output<OperatorApi[Name]['input']>

/** The handler of a method whose result is empty returns nothing. */
export type Returned<Name extends MethodName> = OutputOf<Name> extends Record<string, never> ? void : OutputOf<Name>

const started = (): string => 'started'

function ofSync(states: readonly Freshness[]): string | undefined {
  const troubled = states.filter((one) => one.error ?? one.forge_error ?? one.diverged ?? one.behind)
  if (troubled.length === 0) return undefined
  return states.every(({ error }) => error) ? 'failed' : 'partial'
}

/** For commands whose answer does not mean that their work went well. The journal shows this word in place of "OK". */
export const OUTCOMES: {
  [Name in MethodName]?: (answer: Returned<Name>, input: MethodInput<Name>) => string | undefined
} = {
  'repos.fetch': started,
  'repos.pull': started,
  'repos.exec': started,
  'automations.run': ({ status }) => (status === 'running' ? started() : status === 'succeeded' ? undefined : status),
  'calls.replay': ({ status, outcome }) => outcome ?? (status === 'ok' ? undefined : status),
  'batches.rollBack': ({ status }) => (status === 'failed' ? status : undefined),
  'tasks.land': ({ status }) => status,
  'sync.now': (states, { project }) => ofSync(states.filter((one) => (project ?? one.project) === one.project)),
}
