import type { ToolView } from '@shared/calls'
import { Remotes } from '../base/sync/remotes'
import { Watcher } from '../base/workspace/watch'
import { Coordination } from '../coordination/coordination'
import { Departures } from '../coordination/departures'
import { LastTargets } from '../coordination/last-targets'
import { Machines } from '../coordination/machines/machines'
import type { ReposServices } from '../entry/tools/repos/repos-tool'
import { Changesets } from '../landing/changesets/changesets'
import { ClashForecast } from '../landing/clashes/clash-forecast'
import { ConflictForecast } from '../landing/conflict-forecast'
import { NoteWriter } from '../landing/knowledge/note-writer'
import { Notes } from '../landing/knowledge/notes'
import { PresentEdits } from '../landing/present-edits'
import { Intents } from '../landing/publish/intents'
import { Checks } from '../projects/checks/checks'
import { Health } from '../projects/checks/health'
import { HealthRecords } from '../projects/checks/health-records'
import { refHealth } from '../projects/checks/reports'
import { Packs } from '../projects/context/packs'
import { CommitLog } from '../projects/history/commit-log'
import { Places } from '../projects/history/places'
import { AtomicBatchRecords } from '../projects/repos/atomic/records'
import { AtomicBatches } from '../projects/repos/atomic/atomic-batches'
import { FanOut } from '../projects/repos/fan-out'
import { GitCommands } from '../projects/repos/git-commands'
import { LiveEdits } from '../projects/worktrees/edits/live-edits'
import { Restoration } from '../projects/worktrees/restoration'
import { Retirement } from '../projects/worktrees/retirement'
import { Workplaces } from '../projects/worktrees/workplaces'
import { Worktrees } from '../projects/worktrees/worktrees'
import { BudgetAccounts } from '../supervision/attention/budget-accounts'
import { holdsOn } from '../supervision/attention/holds'
import type { AttentionParts } from '../supervision/attention/parts'
import { Automations } from '../supervision/automations/automations'
import { Runs } from '../supervision/automations/runs'
import { Scheduler } from '../supervision/automations/scheduler'
import { LaunchTable } from '../supervision/launching/launch-table'
import { Launches } from '../supervision/launching/launches'
import { McpServers } from '../supervision/launching/mcp-servers'
import { Permissions } from '../supervision/steering/permissions'
import { Questions } from '../supervision/steering/questions'
import { Steering } from '../supervision/steering/steering'
import { UsageBook } from '../supervision/steering/usage-book'
import { Enlistment } from '../supervision/tasks/enlistment'
import { TaskRecords } from '../supervision/tasks/records'
import { isNeeded } from '../supervision/tasks/upkeep'
import { noticeText } from '../entry/tools/notice-text'
import { buildAttention } from './attention'
import type { Core } from './core'
import { hookCommand } from './installation'
import { buildLanding, type Landing } from './landing'
import { buildTasks, type Tasks } from './tasks'

export interface Parts {
  watcher: Watcher
  forecast: ConflictForecast
  remotes: Remotes
  coordination: Coordination
  lastTargets: LastTargets
  machines: Machines
  departures: Departures
  worktrees: Worktrees
  retirement: Retirement
  restoration: Restoration
  workplaces: Workplaces
  edits: LiveEdits
  checks: Checks
  health: Health
  healthRecords: HealthRecords
  places: Places
  commits: CommitLog
  packs: Packs
  repos: ReposServices
  landing: Landing
  notes: Notes
  noteWriter: NoteWriter
  launchTable: LaunchTable
  servers: McpServers
  launches: Launches
  steering: Steering
  permissions: Permissions
  usage: UsageBook
  tasks: Tasks
  attention: AttentionParts
  automations: Automations
  runs: Runs
  scheduler: Scheduler
}

/**
 * Builds everything between the core and the ways in, lowest first. A part that needs a later part is given a
 * function, and does not call that function before the host has started.
 */
export function buildParts(core: Core, mcpUrl: string, tools: () => ToolView[]): Parts {
  const { root, stateDir, store, events, log, workspace, settings } = core
  const { repositories, locks, pause, programs, calls, agents } = core
  const watcher = new Watcher(log, () => workspace.listed().map(({ path }) => path))
  const remotes: Remotes = new Remotes(store, events, settings, {
    afterFetch: (project) => landing.afterFetch(project),
    follow: (project) => landing.follow(project),
    afterSync: (project) => landing.afterSync(project),
  })

  const taskRecords = new TaskRecords(store)
  const enlistment = new Enlistment(taskRecords)
  const coordination: Coordination = new Coordination({
    store,
    events,
    workspace,
    settings,
    repositories,
    remotes,
    agents,
    forecasts: {
      conflict: (mine, theirs, path) => forecast.predict(mine, theirs, path),
      clashes: (me, files, bases) => clashes.find(me, files, bases),
    },
    startsFrom: (work, heads) => landing.pullRequests.basesFor(work, heads),
    onTaskStart: (agent) => changesets.setLatest(agent, undefined),
    enlist(session) {
      const task = enlistment.session(session)
      if (task !== undefined) attention.answering.retell(task, session.agent)
      return task
    },
  })
  const { targets } = coordination
  const machines = new Machines({ stateDir, store, events, log, remotes, coordination })
  const departures = new Departures({ agents, calls, log, keepPlaceOf: (one) => workplaces.linger(one) }, coordination)

  const intents = new Intents(store)
  const isUnsettled = (project: string): boolean => intents.isUnsettled(project)
  const worktrees = new Worktrees({ stateDir, store, events, log, settings, calls }, coordination)
  const retirement = new Retirement(worktrees, coordination, log, (session) => isNeeded(taskRecords, session))
  const restoration = new Restoration(store, coordination, worktrees)
  const workplaces = new Workplaces(coordination, worktrees, retirement, restoration)
  const edits = new LiveEdits({ root, events, locks, log, watcher, isUnsettled }, coordination, worktrees)

  const checks = new Checks({ stateDir, store, events, settings, calls })
  const healthRecords = new HealthRecords(store, events)
  const isUndone = (id: string): boolean =>
    changesets.where('id = ?', id).some(({ outcome, reverts }) => reverts ?? outcome.status === 'reverted')
  const health = new Health({ checks, records: healthRecords, coordination, calls, log, isUndone })

  const places = new Places(targets)
  const commits = new CommitLog(log)
  const notes = new Notes({ settings, places, commits })
  const packs = new Packs({
    coordination,
    places,
    commits,
    log,
    notesOn: (paths) => notes.forPack(paths),
    redBranches: (projects) => health.redBranches(projects).map(refHealth),
  })

  const fanOut = new FanOut(workspace, locks)
  const atomicBatches = new AtomicBatches(fanOut, locks, new AtomicBatchRecords(store, events), log)
  const git = new GitCommands({ workspace, settings, repositories, targets, remotes })
  const repos = { workspace, calls, pause, fanOut, atomicBatches, git, worktreeOf: worktrees.foldersOf.bind(worktrees) }

  const changesets = new Changesets(store, events)
  const presentEdits = new PresentEdits(edits, changesets, (session, file) =>
    landing.pullRequests.changing(session, file),
  )
  const forecast = new ConflictForecast(coordination, presentEdits, core.syntax)
  const clashes = new ClashForecast(coordination, presentEdits, core.syntax)
  const landing = buildLanding(core, {
    coordination,
    remotes,
    machines,
    worktrees,
    edits,
    checks,
    health,
    changesets,
    clashes,
    intents,
    findTask: (name) => taskRecords.briefOf(name),
  })
  const noteWriter = new NoteWriter(notes, coordination, landing)

  const launchTable = new LaunchTable(store, events, (launch, cause) => enlistment.launch(launch, cause))
  const servers = new McpServers({ root, store, events })
  const launches = new Launches({
    root,
    stateDir,
    log,
    workspace,
    settings,
    pause,
    programs,
    calls,
    agents,
    workplaces,
    servers,
    mcpUrl,
    tools,
    hookProgram: hookCommand(),
    table: launchTable,
    isDaySpent: (): boolean => attention.budgets.daySpent() !== undefined,
  })
  const questions = new Questions(store, events)
  const permissions = new Permissions(store, events)
  const usage = new UsageBook(store, events)
  const steering = new Steering({
    root,
    events,
    log,
    calls,
    agents,
    coordination,
    changesets,
    worktrees,
    edits,
    launches,
    table: launchTable,
    permissions,
    questions,
    usage,
    noticeText,
  })
  const below = { coordination, worktrees, retirement, restoration, edits, landing }
  const accounts = new BudgetAccounts(store)
  const tasks = buildTasks(core, taskRecords, { ...below, launches, launchTable, steering, permissions }, (task) =>
    holdsOn(task, questions, accounts),
  )
  const watched = {
    coordination,
    remotes,
    worktrees,
    healthRecords,
    landing,
    tasks,
    launches,
    launchTable,
    permissions,
    usage,
  }
  const attention: AttentionParts = buildAttention(core, watched, questions, accounts)
  const automations = new Automations({ store, events, settings })
  const runs = new Runs(store)
  const scheduler = new Scheduler({
    automations,
    runs,
    pause,
    log,
    launches,
  })

  coordination.branchLogs.announced.listen((written) => commits.announce(written.commits))
  settings.changed.listen(() => health.settingsChanged())
  settings.changed.listen(() => scheduler.wake())

  return {
    watcher,
    forecast,
    remotes,
    coordination,
    lastTargets: new LastTargets(stateDir, targets),
    machines,
    departures,
    worktrees,
    retirement,
    restoration,
    workplaces,
    edits,
    checks,
    health,
    healthRecords,
    places,
    commits,
    packs,
    repos,
    landing,
    notes,
    noteWriter,
    launchTable,
    servers,
    launches,
    steering,
    permissions,
    usage,
    tasks,
    attention,
    automations,
    runs,
    scheduler,
  }
}
