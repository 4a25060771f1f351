import { setImmediate as nextTurn } from 'node:timers/promises'
import type { DemoControls } from '@shared/api/demo'
import type { Extras } from '../../host/entrances'
import { Player } from './player'
import { type DemoReport, Take } from './take'

interface Showing {
  take: Take
  player: Player
}

/** The demo for a window or a browser, through all its restarts. */
export class Presentation {
  #showing = this.#open({ playing: true, speed: 1, by_hand: true })
  #discarding: Promise<unknown> | undefined

  async take(): Promise<Take> {
    return (await this.#showing).take
  }

  /** Never rejects. */
  async stop(): Promise<void> {
    await Promise.allSettled([this.take().then((take) => take.stop()), this.ended()])
  }

  /** Resolves when the last take has ended, by `stop` or because its host was stopped. */
  async ended(): Promise<DemoReport> {
    const take = await this.take()
    await take.ended
    if (take !== (await this.take())) return this.ended()
    await this.#discarding
    return take.report()
  }

  async #open(controls: DemoControls): Promise<Showing> {
    // Nobody can call these before they have been told where the host is.
    const presenter: Extras = {
      handlers: {
        'demo.set': (changes) => player.set(changes),
        'demo.step': () => player.step(),
        'demo.restart': () => this.#restart({ take, player }),
      },
      feeds: {
        demo(_, subscriber) {
          const push = (): void => subscriber.push(player.state)
          subscriber.signal.addEventListener('abort', player.changed.listen(push))
          push()
          // The story waits for its first spectator.
          void take.play(player)
        },
      },
    }
    const take = await Take.open(presenter)
    const player = new Player(take.scene, controls)
    return { take, player }
  }

  /** If no new take can be opened, the old one goes on. */
  async #restart(old: Showing): Promise<{ root: string; ui_url: string }> {
    const { speed, by_hand } = old.player.state
    const opening = this.#showing.then((present) =>
      present.take === old.take ? this.#open({ playing: false, speed, by_hand }) : present,
    )
    this.#showing = opening.catch(() => old)
    const { host } = (await opening).take
    // After this command has been answered, so that the shutdown does not cancel it.
    this.#discarding = Promise.allSettled([this.#discarding, nextTurn().then(() => old.take.discard())])
    return { root: host.info.root, ui_url: host.uiUrl() }
  }
}
