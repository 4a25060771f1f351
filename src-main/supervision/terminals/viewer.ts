import type { Subscriber } from '@shared/api/method'
import type { TerminalFrame } from '@shared/terminals'
import type { Screen } from './screen'

// A snapshot costs some tens of milliseconds, so a viewer that cannot keep up gets few.
const CATCH_UP_MS = 500

/** Sends the screen and then its changes. A viewer that falls behind skips to a new snapshot, and holds up nobody. */
export function show(screen: Screen, viewer: Subscriber<TerminalFrame>): () => void {
  let behind: NodeJS.Timeout | undefined
  const catchUp = (): void => {
    if (viewer.congested()) return
    clearInterval(behind)
    behind = undefined
    viewer.push(screen.snapshot())
  }
  viewer.push(screen.snapshot())
  const stopListening = screen.changed.listen((frame) => {
    if (viewer.congested()) behind ??= setInterval(catchUp, CATCH_UP_MS)
    if (!behind) viewer.push(frame)
  })
  return () => {
    clearInterval(behind)
    stopListening()
  }
}
