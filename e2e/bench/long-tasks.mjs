import { once } from 'node:events'
import { setTimeout as pause } from 'node:timers/promises'

// What a step sets off, such as a request and its drawing, belongs to that step.
const SETTLE_MS = 500

/**
 * Runs `steps` in turn, and resolves to `{ step, ms }` for each task of the page's thread that took more than a few
 * milliseconds. They come from Chromium's trace, because a PerformanceObserver is not told of tasks that IPC starts.
 */
export async function timeTasks(page, tools, steps) {
  const events = []
  const collect = ({ value }) => value.forEach((event) => events.push(event))
  tools.on('Tracing.dataCollected', collect)
  const includedCategories = ['scheduler.long_tasks', 'blink.user_timing']
  await tools.send('Tracing.start', { traceConfig: { includedCategories, excludedCategories: ['*'] } })
  for (const [name, step] of Object.entries(steps)) {
    await page.evaluate((mark) => void performance.mark(mark), name)
    await step()
    await pause(SETTLE_MS)
  }
  await Promise.all([once(tools, 'Tracing.tracingComplete'), tools.send('Tracing.end')])
  tools.off('Tracing.dataCollected', collect)

  const marks = events.filter(({ name }) => Object.hasOwn(steps, name)).sort((a, b) => a.ts - b.ts)
  const [{ pid, tid }] = marks
  const edges = events.filter((event) => event.pid === pid && event.tid === tid && event.name === 'LongTaskTracker')
  const timesOf = (phase) => edges.flatMap(({ ph, ts }) => (ph === phase ? ts : [])).sort((a, b) => a - b)
  const ends = timesOf('e')
  const tasks = timesOf('b').flatMap((began) => {
    const mark = marks.findLast(({ ts }) => ts <= began)
    const ended = ends.find((ts) => ts > began)
    return mark && ended ? { step: mark.name, ms: Math.round((ended - began) / 1000) } : []
  })
  if (tasks.length === 0) throw new Error('The trace holds no task of the page.')
  return tasks
}
