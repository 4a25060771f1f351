import fs from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import { Signal } from '@shared/signal'

// The kernel queues 16,384 events for the whole process and drops the rest, which Node does not report. Node empties
// the queue in one turn of its event loop, so this many in a turn mean that it may have been full.
const SUSPECT_BURST = 8000
// How long the host's other work waits for a slice.
const SLICE_MS = 4
// The types of ext4, XFS and tmpfs. There a folder has two links, and one more for each folder in it.
const COUNT_FOLDERS = [0xef53, 0x58465342, 0x01021994]

/** Fires when any watch may have missed events. */
export const overflowed = new Signal()
const oneSliceAtATime = pLimit(1)
let burst = 0

function countEvent(): void {
  if (burst++ > 0) return
  setImmediate(() => {
    if (burst >= SUSPECT_BURST) overflowed.emit()
    burst = 0
  })
}

/** Watches the entries of one folder. `isReplaced`: the entry may have come or gone, and was not just written to. */
export function watchEntries(dir: string, onEvent: (name: string, isReplaced: boolean) => void): fs.FSWatcher {
  return fs.watch(dir, { persistent: false }, (kind, name) => {
    countEvent()
    onEvent(name ?? '', kind === 'rename')
  })
}

/** Tells whether a folder below `root` is known to hold no other. That is several times cheaper than listing it. */
export function leafTest(root: string): (dir: string) => boolean {
  if (!COUNT_FOLDERS.includes(fs.statfsSync(root).type)) return () => false
  const { dev } = fs.statSync(root)
  return (dir) => {
    const stats = fs.lstatSync(dir)
    return stats.dev === dev && stats.nlink === 2
  }
}

/** Runs a blocking `step` on each item, and lets the host work between slices. A large tree holds up no small tree. */
export async function inSlices<T>(items: Iterable<T>, step: (item: T) => void): Promise<void> {
  const iterator = items[Symbol.iterator]()
  let next = iterator.next()
  while (!next.done) {
    await oneSliceAtATime(async () => {
      await nextTurn()
      const end = performance.now() + SLICE_MS
      for (; !next.done && performance.now() < end; next = iterator.next()) step(next.value)
    })
  }
}
