import type { OpenLink } from '@shared/api/frames'
import { codeOf, Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { attachToHost } from '../attach'
import { type Host, startHost } from '../../host/host'

/** The way to a workspace's host: the one that already serves it, or else one in this process. */
export class HostAccess {
  /** A host has begun in this process. */
  readonly started = new Signal<Host>()
  #own: Host | undefined
  #starting: Promise<void> | undefined

  constructor(readonly root: string) {}

  /** Whether the host ends when the app does. */
  get isOwn(): boolean {
    return this.#own !== undefined
  }

  /** Use the link at once, and once. With `start`, a host is started if none serves. */
  async link(start: boolean): Promise<OpenLink> {
    await this.#starting
    const present = this.#own?.link ?? (await attachToHost(this.root))
    if (present) return present
    if (!start) throw new Failure('host_unreachable', `No host serves ${this.root}.`)
    await (this.#starting ??= this.#start().finally(() => (this.#starting = undefined)))
    return this.link(false)
  }

  async stop(): Promise<void> {
    await Promise.allSettled([this.#starting])
    await this.#own?.stop()
  }

  async #start(): Promise<void> {
    try {
      this.#own ??= await startHost({ root: this.root })
      this.started.emit(this.#own)
    } catch (error) {
      // Another host began in this very moment, and serves as well as ours would.
      if (codeOf(error) !== 'host_running') throw error
    }
  }
}
