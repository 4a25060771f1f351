import type { z } from 'zod'
import { agentsApi } from './agents'
import { attentionApi, attentionTopics } from './attention'
import { automationsApi } from './automations'
import { callsApi, callTopics } from './calls'
import { gatesApi } from './gates'
import { demoApi, demoTopics } from './demo'
import { hostApi, hostTopics } from './host'
import { launchesApi, launchTopics } from './launches'
import { knowledgeApi } from './knowledge'
import { overlapsApi } from './overlaps'
import { reposApi, reposTopics } from './repos'
import { settingsApi, settingsTopics } from './settings'
import { steeringApi } from './steering'
import { swarmApi } from './swarm'
import { syncApi } from './sync'
import { tasksApi, taskTopics } from './tasks'
import { timelineApi } from './timeline'
import { worktreeRunsApi } from './worktree-runs'

/** The operator API: all that the window and the command line can ask of a host. */
export const operatorApi = {
  ...hostApi,
  ...settingsApi,
  ...agentsApi,
  ...callsApi,
  ...swarmApi,
  ...gatesApi,
  ...overlapsApi,
  ...worktreeRunsApi,
  ...syncApi,
  ...timelineApi,
  ...reposApi,
  ...knowledgeApi,
  ...tasksApi,
  ...launchesApi,
  ...steeringApi,
  ...attentionApi,
  ...automationsApi,
  ...demoApi,
}
export const operatorTopics = {
  ...hostTopics,
  ...settingsTopics,
  ...callTopics,
  ...taskTopics,
  ...launchTopics,
  ...reposTopics,
  ...attentionTopics,
  ...demoTopics,
}

export type OperatorApi = typeof operatorApi
export type MethodName = keyof OperatorApi
export type InputOf<Name extends MethodName> = z.input<OperatorApi[Name]['input']>
export type OutputOf<Name extends MethodName> = z.output<OperatorApi[Name]['output']>

export type OperatorTopics = typeof operatorTopics
export type TopicName = keyof OperatorTopics
export type TopicInputOf<Name extends TopicName> = z.input<OperatorTopics[Name]['input']>
export type TopicDataOf<Name extends TopicName> = z.output<OperatorTopics[Name]['data']>
