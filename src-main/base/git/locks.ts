import { Signal } from '@shared/signal'

export interface TurnRequest {
  /** What others are told that they wait for, such as "a pull by ada". */
  holder: string
  /** Work that may take minutes. Lands do not queue behind it: they show as waiting. */
  long?: boolean
  signal?: AbortSignal
  /** Called if the turn is not free at once. The function that it returns is called when the wait is over. */
  onWait?: (reason: string) => () => void
}

interface Turn extends TurnRequest {
  begin: () => void
}

/** Work that changes a repository's index, HEAD or branches takes turns, in order of arrival. */
export class ProjectLocks {
  /** Fires with a project's folder when long work there has finished. */
  readonly released = new Signal<string>()
  readonly #lines = new Map<string, Turn[]>()

  /** The long work that has this project, or is in line for it. */
  longHolder(dir: string): string | undefined {
    return this.#lines.get(dir)?.find((turn) => turn.long)?.holder
  }

  /** Runs `work` with all of `dirs` to itself. They are taken in one fixed order, so no two callers deadlock. */
  async withTurn<T>(dirs: readonly string[], request: TurnRequest, work: () => Promise<T>): Promise<T> {
    const releases: (() => void)[] = []
    try {
      for (const dir of [...new Set(dirs)].toSorted()) releases.push(await this.#take(dir, request))
      return await work()
    } finally {
      for (const release of releases) release()
    }
  }

  #take(dir: string, request: TurnRequest): Promise<() => void> {
    const { signal } = request
    signal?.throwIfAborted()
    const line = this.#lines.get(dir) ?? []
    this.#lines.set(dir, line)
    const waited = line[0] && request.onWait?.(line[0].holder)
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        const wasFirst = line[0] === turn
        line.splice(line.indexOf(turn), 1)
        if (line.length === 0) this.#lines.delete(dir)
        else if (wasFirst) line[0]?.begin()
        if (request.long) this.released.emit(dir)
      }
      const giveUp = (): void => {
        waited?.()
        leave()
        reject(signal?.reason)
      }
      const turn: Turn = {
        ...request,
        begin: () => {
          signal?.removeEventListener('abort', giveUp)
          waited?.()
          resolve(leave)
        },
      }
      signal?.addEventListener('abort', giveUp, { once: true })
      if (line.push(turn) === 1) turn.begin()
    })
  }
}
