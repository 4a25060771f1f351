import type { Command } from 'commander'
import { addAgent } from './commands/agent'
import { addAutomation } from './commands/automation'
import { addBatch } from './commands/batch'
import { addBackup } from './commands/backup'
import { addCalls } from './commands/calls'
import { addChangesets } from './commands/changesets'
import { addExport } from './commands/export'
import { addConnect } from './commands/connect'
import { addDemo } from './commands/demo'
import { addDoctor } from './commands/doctor'
import { addMcp } from './commands/mcp'
import { addOpen } from './commands/open'
import { addPause } from './commands/pause'
import { addRevert } from './commands/revert'
import { addReview } from './commands/review'
import { addRun } from './commands/run'
import { addServe } from './commands/serve'
import { addSessions } from './commands/sessions'
import { addTrust } from './commands/trust'

/** In the order of the help. A command imports what is heavy only when it runs, so that all start quickly. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  addOpen,
  addDemo,
  addServe,
  addMcp,
  addConnect,
  addRun,
  addAgent,
  addSessions,
  addCalls,
  addChangesets,
  addReview,
  addRevert,
  addBatch,
  addPause,
  addAutomation,
  addTrust,
  addExport,
  addDoctor,
  addBackup,
]
