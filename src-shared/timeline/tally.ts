import type { OutputOf } from '../api'
import type { HotFile } from '../api/timeline'
import { readEvent } from '../event-kinds'
import type { LoggedEvent } from '../events'

const SECONDS_KEPT = 86_400
const MOST_FILES = 10_000
const HOT_FILES = 20

function worstFirst(a: HotFile, b: HotFile): number {
  return b.stops + b.conflicts - (a.stops + a.conflicts) || a.path.localeCompare(b.path)
}

/** Counts lands, stops and conflicts as the event log goes by. */
export class Tally {
  /** The seq of the last event that was added. */
  seq = 0
  readonly #seconds = new Map<number, { lands: number; stops: number }>()
  #files = new Map<string, HotFile>()

  add(event: LoggedEvent): void {
    this.seq = event.seq
    if (event.kind === 'changeset.landed') this.#second(event.at).lands++
    // The whole log passes through here, so only the events that name files are parsed.
    if (event.kind !== 'changeset.conflict' && event.kind !== 'changeset.stopped') return
    const { subject, verb, data } = readEvent(event)
    if (subject !== 'changeset') return
    if (verb === 'conflict') return this.#blame(data.conflicts, 'conflicts')
    this.#second(event.at).stops++
    // A duplicate stops a land whatever its files are.
    const paths = data.stopped_by?.flatMap(({ by, untrusted }) => (by ? [] : (untrusted.path ?? [])))
    this.#blame(paths, 'stops')
  }

  counts({ since, bucket_ms }: { since: number; bucket_ms: number }): OutputOf<'changesets.counts'> {
    const buckets = new Map<number, { at: number; lands: number; stops: number }>()
    for (const [second, { lands, stops }] of this.#seconds) {
      if (second < since) continue
      const at = second - (second % bucket_ms)
      const bucket = buckets.get(at) ?? { at, lands: 0, stops: 0 }
      bucket.lands += lands
      bucket.stops += stops
      buckets.set(at, bucket)
    }
    return [...buckets.values()].sort((a, b) => a.at - b.at)
  }

  hotFiles(): HotFile[] {
    return [...this.#files.values()].sort(worstFirst).slice(0, HOT_FILES)
  }

  #second(at: number): { lands: number; stops: number } {
    const second = at - (at % 1000)
    const counts = this.#seconds.get(second) ?? { lands: 0, stops: 0 }
    this.#seconds.set(second, counts)
    if (this.#seconds.size > SECONDS_KEPT) this.#seconds.delete(this.#seconds.keys().next().value ?? second)
    return counts
  }

  #blame(paths: readonly string[] | undefined, count: 'stops' | 'conflicts'): void {
    for (const path of new Set(paths)) {
      const file = this.#files.get(path) ?? { path, stops: 0, conflicts: 0 }
      file[count]++
      this.#files.set(path, file)
    }
    if (this.#files.size <= MOST_FILES) return
    const worse = [...this.#files.values()].sort(worstFirst).slice(0, MOST_FILES / 2)
    this.#files = new Map(worse.map((file) => [file.path, file]))
  }
}
