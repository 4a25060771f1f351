import { createHash } from 'node:crypto'
import path from 'node:path'
import { z } from 'zod'
import type { Sharing } from '@shared/api/sync'
import { messageOf } from '@shared/failure'
import type { Log } from '../../base/process/log'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import type { Remotes } from '../../base/sync/remotes'
import type { Coordination } from '../coordination'
import { readSharingSettings, type SharingSettings } from './operator-settings'
import type { SharedSessions } from './shared-sessions'

interface MachinesParts {
  stateDir: string
  store: Store
  events: EventLog
  log: Log
  remotes: Remotes
  coordination: Coordination
}

/** Sessions shared with other hosts. Without a database in the operator's settings, none of that is loaded. */
export class Machines {
  #shared: SharedSessions | undefined
  #unusable: Sharing['lost']

  constructor(private readonly parts: MachinesParts) {}

  async start(): Promise<void> {
    const settings = this.#readSettings()
    if (!settings) return
    const { SharedSessions } = await import('./shared-sessions')
    this.#shared = new SharedSessions(this.parts, this.parts.coordination, settings, this.#hostId(settings.machine))
  }

  state(): Sharing {
    return this.#shared?.state() ?? { lost: this.#unusable, others: [] }
  }

  /** Resolves once the sessions include what other hosts have published by now, or cannot. */
  async catchUp(): Promise<void> {
    await this.#shared?.catchUp()
  }

  async close(): Promise<void> {
    await this.#shared?.close()
  }

  #readSettings(): SharingSettings | undefined {
    try {
      return readSharingSettings(path.join(path.dirname(this.parts.stateDir), 'settings.yaml'))
    } catch (error) {
      const reason = `${messageOf(error).replace(/\.?$/, '.')} Mend that, and start the host again.`
      this.#unusable = { since: Date.now(), reason }
      this.parts.log.error(reason)
      return undefined
    }
  }

  /** This host's id. It outlasts a restart, but a backup that is restored elsewhere gets a new id. */
  #hostId(machine: string): string {
    const { store, stateDir } = this.parts
    store.run('INSERT OR IGNORE INTO host_seed VALUES (1, hex(randomblob(16)))')
    const row = store.get(z.object({ seed: z.string() }), 'SELECT seed FROM host_seed')
    return createHash('sha256').update(`${row?.seed} ${machine} ${stateDir}`).digest('hex').slice(0, 16)
  }
}
