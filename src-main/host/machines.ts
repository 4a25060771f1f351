import { createHash } from 'node:crypto'
import path from 'node:path'
import { z } from 'zod'
import { messageOf } from '@shared/failure'
import type { Coordination } from '../coordination/coordination'
import { readSharingSettings, type SharingSettings } from '../coordination/machines/operator-settings'
import type { SharedSessions } from '../coordination/machines/shared-sessions'
import { type SharingLink, withSharing } from '../entry/tools/sync/sharing-gate'
import type { Core } from './core'
import type { Part } from './part'

export interface MachinesPart extends Part {
  /** The same part, with tools that keep in step with other machines. */
  share(part: Part): Part
}

/** The same after a restart, and another for a backup that was restored elsewhere. */
function hostIdOf({ store, stateDir }: Core, machine: string): string {
  store.run('INSERT OR IGNORE INTO host_seed VALUES (1, hex(randomblob(16)))')
  const row = store.get(z.object({ seed: z.string() }), 'SELECT seed FROM host_seed')
  return createHash('sha256').update(`${row?.seed} ${machine} ${stateDir}`).digest('hex').slice(0, 16)
}

function partWith(link: SharingLink): MachinesPart {
  return {
    handlers: { 'machines.state': () => link.state() },
    share: (part) => ({ ...part, tools: part.tools?.map((tool) => withSharing(tool, link)) }),
  }
}

/** Sessions shared with other hosts. Without a database in the operator's settings, none of that is loaded. */
export function wireMachines(core: Core, coordination: Coordination): MachinesPart {
  let settings: SharingSettings | undefined
  try {
    settings = readSharingSettings(path.join(path.dirname(core.stateDir), 'settings.yaml'))
  } catch (error) {
    const reason = `${messageOf(error).replace(/\.?$/, '.')} Mend that, and start the host again.`
    const state = { lost: { since: Date.now(), reason }, others: [] }
    core.log.error(reason)
    return partWith({ state: () => state, catchUp: () => Promise.resolve() })
  }
  if (!settings) return { handlers: { 'machines.state': () => ({ others: [] }) }, share: (part) => part }

  let shared: SharedSessions | undefined
  const catchUp = async (): Promise<void> => shared?.catchUp()
  coordination.hearOtherMachines = catchUp
  return {
    ...partWith({ state: () => shared?.state() ?? { others: [] }, catchUp }),
    async start() {
      const { SharedSessions } = await import('../coordination/machines/shared-sessions')
      shared = new SharedSessions(core, coordination, settings, hostIdOf(core, settings.machine))
    },
    close: () => shared?.close(),
  }
}
