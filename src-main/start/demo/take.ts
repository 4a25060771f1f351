import fs from 'node:fs'
import path from 'node:path'
import { OperatorClient } from '@shared/api/client'
import type { Notice } from '@shared/notices'
import { type Host, startHost } from '../../host/host'
import type { Extras } from '../../host/entrances'
import { type Name, NAMES } from './cast'
import { Scene } from './scene'
import { makeShop } from './shop'
import { type Audience, Telling, type Verdict } from './story/story'

export interface DemoReport {
  workspace: string
  agents: Name[]
  claims: Verdict[]
  heard: { agent: Name; notices: Notice[] }[]
}

/** One run of the demo: a new shop, its host, and the story played against it from outside. */
export class Take {
  readonly scene: Scene
  /** Resolves when the host has stopped, whoever stopped it, and the agents have gone. */
  readonly ended: Promise<void>
  readonly #telling = new Telling()
  #playing: Promise<void> | undefined

  private constructor(readonly host: Host) {
    this.scene = new Scene(host.info.root, new OperatorClient(host.link))
    this.ended = host.stopped.then(async () => {
      await this.scene.disconnect()
      await this.#playing
    })
  }

  /** `presenter` adds the presenter's controls to the host's operator API. */
  static async open(presenter?: Extras): Promise<Take> {
    return new Take(await startHost({ root: await makeShop(), trust: true, extras: presenter }))
  }

  /** Never rejects: what went wrong is in the report. */
  play(audience: Audience): Promise<void> {
    return (this.#playing ??= this.#telling.play(this.scene, audience))
  }

  report(): DemoReport {
    return {
      workspace: this.scene.root,
      agents: NAMES,
      claims: this.#telling.verdicts(),
      heard: NAMES.map((agent) => ({ agent, notices: this.scene.agent(agent).heard })),
    }
  }

  /** The workspace stays, for a look afterwards. */
  async stop(): Promise<void> {
    await this.host.stop()
    await this.ended
  }

  async discard(): Promise<void> {
    await this.stop()
    const { root, state_dir } = this.host.info
    for (const folder of [path.dirname(root), state_dir])
      await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 })
  }
}
