import { hash } from 'node:crypto'
import path from 'node:path'
import type { Sharing } from '@shared/api/sync'
import { messageOf } from '@shared/failure'
import { z } from 'zod'
import type { Foundation } from '../foundation'
import { readSharingSettings, type SharingSettings } from './operator-settings'
import type { SharedSessions } from './shared-sessions'

interface MachinesParts extends Foundation<'store' | 'events' | 'log' | 'remotes' | 'coordination'> {
  stateDir: string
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
    return hash('sha256', `${row?.seed} ${machine} ${stateDir}`).slice(0, 16)
  }
}
