import { Remotes } from '../base/sync/remotes'
import { Watcher } from '../base/workspace/watch'
import { Coordination } from '../coordination/coordination'
import { Machines } from '../coordination/machines/machines'
import { agentHandlers } from '../entry/operator/handlers/agents'
import { taskTools } from '../entry/tools/swarm/tasks'
import { withSharing } from '../entry/tools/sync/sharing-gate'
import type { NoticeRider } from '../entry/tools/tool'
import { Changesets } from '../landing/changesets/changesets'
import { ConflictForecast } from '../landing/conflict-forecast'
import { Notes } from '../landing/knowledge/notes'
import { Intents } from '../landing/publish/intents'
import { Checks } from '../projects/checks/checks'
import { Health } from '../projects/checks/health'
import { HealthRecords, isRed } from '../projects/checks/health-records'
import { refHealth } from '../projects/checks/reports'
import { Packs } from '../projects/context/packs'
import { CommitLog } from '../projects/history/commit-log'
import { Places } from '../projects/history/places'
import { wireAutomations } from './automations'
import { wireLanding } from './changesets'
import type { Core } from './core'
import { wireDepartures } from './departures'
import { wireGates } from './gates'
import { wireHistory } from './history'
import { wireKnowledge } from './knowledge'
import { buildLanding } from './landing'
import { wireLaunching } from './launching'
import type { Part } from './part'
import { wireRepos } from './repos'
import { wireSwarm } from './swarm'
import { keptFresh, wireSync } from './sync'
import { wireTimeline } from './timeline'
import { wireWorktrees } from './worktrees'

/** Builds every part. One that needs another is handed it here. */
export function wireParts(core: Core): { parts: Part[]; rider: NoticeRider } {
  const watcher = new Watcher(core.log, () => core.workspace.listed().map(({ path }) => path))
  const { store, events, log, settings, workspace, repositories, agents, calls, stateDir } = core
  const changesets = new Changesets(store, events)
  const intents = new Intents(store)
  const remotes: Remotes = new Remotes(store, events, settings, {
    afterFetch: (project) => landing.afterFetch(project),
    follow: (project) => landing.follow(project),
  })
  const coordination: Coordination = new Coordination({
    store,
    events,
    workspace,
    settings,
    repositories,
    remotes,
    agents,
    predictConflict: (mine, theirs, path) => forecast.predict(mine, theirs, path),
    onTaskStart: (agent) => changesets.setLatest(agent, undefined),
  })
  const machines = new Machines({ stateDir, store, events, log, remotes, coordination })
  const checks = new Checks({ stateDir, store, events, settings, calls })
  const records = new HealthRecords(store, events)
  const isUndone = (id: string): boolean =>
    changesets.where('id = ?', id).some(({ outcome, reverts: undone }) => undone ?? outcome.status === 'reverted')
  const health = new Health({ checks, records, coordination, calls, log, isUndone })
  const places = new Places(coordination.targets, workspace)
  const commits = new CommitLog(log)
  coordination.branchLogs.announced.listen((written) => commits.announce(written.commits))
  const notes = new Notes({ settings, places, commits })
  const packs = new Packs({
    coordination,
    places,
    commits,
    log,
    notesOn: (paths) => notes.forPack(paths),
    redBranches(projects) {
      const branches = records.all().filter(({ project }) => projects.length === 0 || projects.includes(project))
      health.catchUp(branches)
      return branches.filter(isRed).map(refHealth)
    },
  })
  const swarm = wireSwarm(core, coordination, { places, commits, packs })
  const worktrees = wireWorktrees(core, coordination, watcher, (project) => intents.isUnsettled(project))
  const { edits } = worktrees
  const forecast = new ConflictForecast(coordination, edits, changesets)
  const landing = buildLanding(core, {
    coordination,
    remotes,
    machines,
    worktrees: worktrees.worktrees,
    edits,
    checks,
    health,
    changesets,
    intents,
  })
  const repos = wireRepos(core, {
    targets: swarm.coordination.targets,
    watcher,
    remotes,
    worktreeOf: (caller, session) => worktrees.worktrees.foldersOf(caller, session),
  })
  const launching = wireLaunching(core, worktrees)
  const { worktreeLands: lands, pullRequests } = landing
  return {
    parts: [
      { close: () => watcher.close() },
      {
        tools: taskTools(swarm.coordination, { ...swarm.history, ...worktrees, lands, pullRequests }),
      },
      swarm,
      {
        handlers: {
          'machines.state': () => machines.state(),
          ...agentHandlers({ agents, launches: launching.launches, decisions: landing.decisions }),
        },
        start: () => machines.start(),
        close: () => machines.close(),
      },
      worktrees,
      wireLanding(core, coordination, worktrees, landing),
      wireGates(core, coordination, landing, { checks, records, health }),
      wireHistory(swarm.coordination, swarm.history, landing),
      wireKnowledge(core, swarm, landing, notes),
      repos,
      wireTimeline(core),
      launching,
      wireDepartures(core, swarm.coordination, worktrees),
      wireAutomations(core, launching.launches),
      wireSync(core, remotes, swarm.coordination.targets),
    ].map((part) =>
      keptFresh(
        { ...part, tools: part.tools?.map((tool) => withSharing(tool, machines)) },
        remotes,
        swarm.coordination.targets,
      ),
    ),
    rider: swarm.rider,
  }
}
