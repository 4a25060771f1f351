import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { NO_SETTINGS, type SettingsState } from '@shared/api/settings'
import type { ForgeKind } from '@shared/pull-requests'
import { Signal } from '@shared/signal'
import type { Store } from '../store/database'
import type { EventLog } from '../store/event-log'
import { parseSettings, parseTrustedSettings, SETTINGS_FILE, type SettingsValues } from './settings-file'
import { decodeText, readUserFile } from './text'
import { writeUserFile } from './write-user-file'

export interface ProjectSettings {
  target?: string
  remote?: string
  pullRequests: boolean
  forge?: ForgeKind
  forgeUrl?: string
  worktree: { setup?: string[]; copy: string[]; run?: string[]; teardown?: string[]; spare: number }
}

const NO_FILE = Buffer.alloc(0)
const trustedRow = z.object({ base64: z.string() }).transform((row) => Buffer.from(row.base64, 'base64'))

function hashOf(bytes: Buffer | undefined): string {
  return bytes ? createHash('sha256').update(bytes).digest('hex') : NO_SETTINGS
}

export function projectSettingsOf(all: SettingsValues, name: string): ProjectSettings {
  const own = Object.hasOwn(all.projects, name) ? all.projects[name] : undefined
  return {
    target: own?.target ?? all.target,
    remote: own?.remote ?? all.remote,
    pullRequests: own?.pull_requests ?? all.pull_requests ?? (own?.forge ?? all.forge) !== undefined,
    forge: own?.forge ?? all.forge,
    forgeUrl: own?.forge_url ?? all.forge_url,
    worktree: {
      setup: own?.worktree?.setup ?? all.worktree?.setup,
      copy: own?.worktree?.copy ?? all.worktree?.copy ?? [],
      run: own?.worktree?.run ?? all.worktree?.run,
      teardown: own?.worktree?.teardown ?? all.worktree?.teardown,
      spare: own?.worktree?.spare ?? all.worktree?.spare ?? 0,
    },
  }
}

/** The settings in the version that the operator last trusted. The file on disk changes nothing by itself. */
export class Settings {
  /** Fires when another version has been trusted. */
  readonly changed = new Signal()
  readonly #file: string
  #trusted: Buffer | undefined
  #values: SettingsValues

  constructor(
    root: string,
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#file = path.join(root, SETTINGS_FILE)
    this.#trusted = store.get(trustedRow, 'SELECT base64 FROM trusted_settings')
    this.#values = parseTrustedSettings(this.#trusted ?? NO_FILE)
  }

  /** The same object until `changed` fires. */
  current(): SettingsValues {
    return this.#values
  }

  forProject(name: string): ProjectSettings {
    return projectSettingsOf(this.#values, name)
  }

  /** The file exists, and no version of it has been trusted. */
  awaitsTrust(): boolean {
    return !this.#trusted && fs.existsSync(this.#file)
  }

  /** Trusts the file as it is now, or that there is none. `expectedHash` names the version that the operator saw. */
  trust(cause: Cause, expectedHash?: string): void {
    const bytes = readUserFile(this.#file)
    const hash = hashOf(bytes)
    if (expectedHash !== undefined && expectedHash !== hash) {
      throw new Failure('settings_changed', `${SETTINGS_FILE} has changed since you read it.`, {
        hint: 'Read it again before you trust it.',
      })
    }
    const values = parseSettings(bytes ?? NO_FILE)
    if (hash !== hashOf(this.#trusted)) {
      this.store.transaction(() => {
        this.store.run('DELETE FROM trusted_settings')
        if (bytes) this.store.run('INSERT INTO trusted_settings (base64) VALUES (?)', bytes.toString('base64'))
        this.events.append(cause, 'settings.trusted', { hash })
      })
    }
    this.#trusted = bytes
    this.#values = values
    this.changed.emit()
  }

  /** Writes the file and trusts it. `replacedHash` names the version that the operator's edits began from. */
  save(cause: Cause, text: string, replacedHash: string): void {
    const before = readUserFile(this.#file)
    if (hashOf(before) !== replacedHash)
      throw new Failure('settings_changed', `${SETTINGS_FILE} has changed on disk, so nothing was written.`)
    const bytes = Buffer.from(before?.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text)
    parseSettings(bytes)
    writeUserFile(this.#file, bytes, before === undefined)
    this.trust(cause, hashOf(bytes))
  }

  state(): SettingsState {
    const state: SettingsState = {
      file: this.#file,
      hash: hashOf(undefined),
      trusted: false,
      awaits_trust: this.awaitsTrust(),
      trusted_text: this.#trusted && decodeText(this.#trusted),
    }
    try {
      const bytes = readUserFile(this.#file)
      state.text = bytes && decodeText(bytes)
      state.hash = hashOf(bytes)
      state.trusted = state.hash === hashOf(this.#trusted)
      parseSettings(bytes ?? NO_FILE)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      state.error = error.info()
    }
    return state
  }
}
