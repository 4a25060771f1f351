import { Dispatcher, type Feeds, type Handlers } from '../entry/operator/dispatcher'
import { liveFeeds } from '../entry/operator/feeds'
import { agentHandlers } from '../entry/operator/handlers/agents'
import { attentionFeeds, attentionHandlers } from '../entry/operator/handlers/attention'
import { automationHandlers } from '../entry/operator/handlers/automations'
import { callHandlers } from '../entry/operator/handlers/calls'
import { changesetHandlers } from '../entry/operator/handlers/changesets'
import { checkHandlers } from '../entry/operator/handlers/checks'
import { decisionHandlers } from '../entry/operator/handlers/decisions'
import { type HostControl, hostHandlers } from '../entry/operator/handlers/host'
import { launchFeeds, launchHandlers } from '../entry/operator/handlers/launches'
import { noteHandlers } from '../entry/operator/handlers/notes'
import { repoHandlers } from '../entry/operator/handlers/repos'
import { sessionHandlers } from '../entry/operator/handlers/sessions'
import { runHandlers } from '../entry/operator/handlers/worktree-runs'
import { settingsFeeds, settingsHandlers } from '../entry/operator/handlers/settings'
import { steeringHandlers } from '../entry/operator/handlers/steering'
import { syncHandlers } from '../entry/operator/handlers/sync'
import { taskHandlers } from '../entry/operator/handlers/tasks'
import { timelineHandlers } from '../entry/operator/handlers/timeline'
import { taskFeeds } from '../entry/operator/task-feed'
import { automationTools } from '../entry/tools/automations/automation-tools'
import { mcpTrustMethod } from '../entry/tools/automations/mcp-trust'
import { changeTools } from '../entry/tools/history/changes'
import { fileTools } from '../entry/tools/history/files'
import { noteTools } from '../entry/tools/knowledge/notes'
import { tasksAggregateTool } from '../entry/tools/knowledge/tasks-aggregate'
import { reposTools } from '../entry/tools/repos'
import { askTool } from '../entry/tools/swarm/ask'
import { contextTool } from '../entry/tools/swarm/context'
import { landTools } from '../entry/tools/swarm/land'
import { othersTools } from '../entry/tools/swarm/others'
import { planningTools } from '../entry/tools/swarm/planning'
import { reviewTool } from '../entry/tools/swarm/review'
import { noticeRider } from '../entry/tools/swarm/rider'
import { taskTools } from '../entry/tools/swarm/tasks'
import { withFreshness } from '../entry/tools/sync/freshness-gate'
import { withSharing } from '../entry/tools/sync/sharing-gate'
import { syncTools } from '../entry/tools/sync/sync-tools'
import { Toolbox } from '../entry/tools/toolbox'
import { SettingsTrials } from '../projects/init/trial'
import { Board } from '../projects/repos/board'
import { GateSuspects } from '../landing/gate-suspects'
import type { Core } from './core'
import { hookCommand } from './installation'
import type { Parts } from './parts'

/** Operator methods and topics that whoever starts the host brings along, as the demo does its presenter's controls. */
export interface Extras {
  handlers?: Handlers
  feeds?: Feeds
}

/** Every tool. Agents are shown them in this order. */
export function buildToolbox({ root, workspace, calls, agents, log }: Core, parts: Parts): Toolbox {
  const { coordination, remotes, machines, worktrees, retirement, edits, places, commits, packs, landing } = parts
  const { sessions, readVersions, targets } = coordination
  const { worktreeLands: lands, pullRequests } = landing
  const history = { sessions, readVersions, places, commits, landing }
  const automation = automationTools(parts.automations, parts.scheduler, root)
  const trust = mcpTrustMethod(parts.servers)
  const tools = [
    ...taskTools(coordination, {
      packs,
      places,
      worktrees,
      retirement,
      edits,
      lands,
      pullRequests,
      handover: parts.tasks.handover,
    }),
    ...planningTools(parts.tasks, sessions),
    contextTool(sessions, packs),
    ...othersTools(coordination, agents),
    askTool(parts.attention.questions, sessions),
    ...landTools(landing, coordination, new GateSuspects(coordination, commits, landing.changesets)),
    reviewTool(landing, coordination),
    ...fileTools(history),
    ...changeTools(history),
    ...noteTools(parts.notes, parts.noteWriter),
    tasksAggregateTool(workspace, sessions, places),
    ...reposTools(parts.repos),
    ...automation.tools,
    ...syncTools(remotes, targets, workspace),
  ].map((tool) => withFreshness(withSharing(tool, machines), remotes, targets))
  const methods = { [trust.name]: trust, ...automation.methods }
  return new Toolbox({ calls, agents, log, tools, methods, rider: noticeRider(coordination) })
}

/** Every method and topic of the operator API. */
export function buildDispatcher(
  core: Core,
  parts: Parts,
  toolbox: Toolbox,
  host: HostControl,
  extras: Extras = {},
): Dispatcher {
  const { root, events, log, workspace, settings, repositories, pause, calls, agents } = core
  const { coordination, departures, retirement, edits, checks, health, repos, landing, launches, servers } = parts
  const { launchTable: table, healthRecords: records, watcher } = parts
  const { targets } = coordination
  const forHooks = { hookProgram: hookCommand(), stateDir: core.stateDir }
  const handlers: Handlers = {
    ...hostHandlers({ host, events, pause }),
    ...settingsHandlers({ settings, workspace, repositories, targets, lastTargets: parts.lastTargets }),
    ...agentHandlers({ agents, launches, decisions: landing.decisions }),
    ...callHandlers({ calls, agents, workspace }),
    'tools.list': () => toolbox.views(),
    'calls.replay': ({ id, arguments: args, confirmed }) => toolbox.replay(id, args, confirmed),
    ...sessionHandlers({
      coordination,
      agents,
      departures,
      retirement,
      restoration: parts.restoration,
      forecast: parts.forecast,
      edits,
      launches,
      table,
      automations: parts.automations,
    }),
    ...runHandlers(parts.worktrees),
    ...changesetHandlers(landing, coordination, parts.worktrees),
    ...decisionHandlers(landing, checks),
    ...checkHandlers({ targets, checks, health, records, policy: landing.policy }),
    ...noteHandlers(parts.notes, parts.noteWriter),
    ...repoHandlers(repos),
    ...syncHandlers(workspace, parts.remotes, targets, parts.machines),
    ...timelineHandlers(events),
    ...launchHandlers({
      root,
      relay: host.info.relay,
      forHooks,
      settings,
      log,
      launches,
      table,
      servers,
      queue: parts.tasks.queue,
    }),
    ...taskHandlers(parts.tasks, coordination.sessions),
    ...attentionHandlers(parts.attention, parts.tasks.board, parts.usage),
    ...steeringHandlers(parts.steering, parts.permissions, parts.usage),
    ...automationHandlers(parts),
    ...extras.handlers,
  }
  const feeds: Feeds = {
    ...liveFeeds(calls, events, log),
    ...settingsFeeds(new SettingsTrials({ stateDir: core.stateDir, calls, log, targets })),
    ...taskFeeds(parts.tasks, core),
    ...launchFeeds(launches, table),
    repos: (_, subscriber) =>
      new Board({ workspace, watcher, fanOut: repos.fanOut, remotes: parts.remotes }, subscriber).follow(),
    ...attentionFeeds(parts.attention),
    ...extras.feeds,
  }
  return new Dispatcher(handlers, feeds, calls)
}
