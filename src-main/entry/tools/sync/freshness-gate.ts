import { Failure } from '@shared/failure'
import { within } from '../../../base/async/waits'
import type { Call } from '../../../base/calls/call'
import type { Targets } from '../../../coordination/targets'
import type { Remotes } from '../../../base/sync/remotes'
import type { Answer, Tool } from '../tool'

// A slow remote makes a read stale, not slow. The fetch goes on for the next read.
const PATIENCE_MS = 15_000

/** Resolves to whether every project is fresh now. */
async function freshen(remotes: Remotes, targets: Targets, always: boolean, call: Call): Promise<boolean> {
  const due = targets.projects().filter((project) => (always ? remotes.remoteOf(project) : !remotes.isFresh(project)))
  if (due.length === 0) return true
  const waited = call.waitFor('a sync with the remote')
  const fetches = Promise.allSettled(due.map((project) => (always ? remotes.fetch(project) : remotes.refresh(project))))
  const results = await within(fetches, PATIENCE_MS, call.signal)
  waited()
  call.signal.throwIfAborted()
  return results?.every(({ status }) => status === 'fulfilled') ?? false
}

function markedStale(answer: Answer): Answer {
  const hint = 'The remote could not be fetched, so this may be out of date. meta_status, if you have it, says why.'
  return { ...answer, data: { stale: true, hint, ...answer.data } }
}

/** Makes a tool that declares `fetches` fetch first, and say so when it could not. */
export function withFreshness(tool: Tool, remotes: Remotes, targets: Targets): Tool {
  if (!tool.fetches) return tool
  const always = tool.fetches === 'always'
  return {
    ...tool,
    async run(args, caller, call) {
      if (!remotes.inUse || (await freshen(remotes, targets, always, call))) return tool.run(args, caller, call)
      try {
        return markedStale(await tool.run(args, caller, call))
      } catch (error) {
        // What is not found here may well be on the remote.
        if (error instanceof Failure) return markedStale({ isError: true, data: { error: error.info() } })
        throw error
      }
    },
  }
}
