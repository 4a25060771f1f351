import { type Cause, HOST } from '@shared/events'
import type { Coordination } from '../coordination/coordination'
import { type Session, sessionView } from '../coordination/sessions/session'
import type { TaskRequest } from '../coordination/sessions/tasks'
import type { Workplace } from '../supervision/launching/preparation'
import type { Watcher } from '../base/workspace/watch'
import { LiveEdits } from '../projects/worktrees/edits/live-edits'
import { Retirement } from '../projects/worktrees/retirement'
import { Worktrees } from '../projects/worktrees/worktrees'
import type { Core } from './core'
import type { Part } from './part'

const TIDY_MS = 3_600_000
// A client that only restarts its relay goes on working in its folder, and can take it up again for this long.
const LINGER_MS = 10 * 60_000

export interface WorktreesPart extends Part {
  worktrees: Worktrees
  retirement: Retirement
  edits: LiveEdits
  openWorkplace(request: TaskRequest, cause: Cause): Promise<Workplace>
  /** Keeps a session's worktree on disk for a while after the session has ended. */
  linger(session: Session): void
}

/** Worktrees from their making to their saved edits, and the edits on disk that count among sessions' paths. */
export function wireWorktrees(
  core: Core,
  coordination: Coordination,
  watcher: Watcher,
  isUnsettled: (project: string) => boolean,
): WorktreesPart {
  const { sessions, tasks } = coordination
  const worktrees = new Worktrees(core, coordination)
  const retirement = new Retirement(worktrees, coordination, core.log)
  const edits = new LiveEdits({ ...core, watcher, isUnsettled }, coordination, worktrees)
  let tidying = Promise.resolve()
  const tidy = (): void => {
    tidying = tidying
      .then(() => retirement.tidy())
      .catch((error) => core.log.error('Worktrees were not tidied.', error))
  }
  const timer = setInterval(tidy, TIDY_MS).unref()
  const lingering = new Set<NodeJS.Timeout>()

  return {
    worktrees,
    retirement,
    edits,
    async openWorkplace(request, cause) {
      const { session } = await tasks.start(request, cause)
      const worktree =
        worktrees.of(session) ??
        (await worktrees.make(session, cause).catch((error: unknown) => {
          sessions.end(session, cause)
          throw error
        }))
      const dir = worktree.path
      worktrees.occupied.add(dir)
      // The program may have ended that session and begun another in the same place.
      const current = (): typeof worktree | undefined => worktrees.records.present().find(({ path }) => path === dir)
      return {
        session: session.id,
        dir,
        ready: worktrees.setUps.ready(worktree),
        isLive: () => sessions.findLive(current()?.session ?? '') !== undefined,
        async leave() {
          worktrees.occupied.delete(dir)
          const last = current()
          for (const id of [session.id, last?.session]) {
            const live = sessions.findLive(id ?? '')
            if (live) sessions.end(live, { actor: HOST })
          }
          if (last) await retirement.retire(last)
        },
      }
    },
    linger(session) {
      const dir = worktrees.of(session)?.path
      if (dir === undefined || worktrees.occupied.has(dir)) return
      worktrees.occupied.add(dir)
      const wait = setTimeout(() => {
        lingering.delete(wait)
        worktrees.occupied.delete(dir)
        const last = worktrees.records.present().find(({ path }) => path === dir)
        if (last) void retirement.retire(last)
      }, LINGER_MS).unref()
      lingering.add(wait)
    },
    handlers: {
      'worktrees.list': () => retirement.list(),
      async 'sessions.restore'({ session }, { cause }) {
        const restored = await retirement.restore(session, cause)
        await edits.refresh(restored)
        return sessionView(restored)
      },
    },
    start({ brief }) {
      if (brief) return
      edits.watchCheckouts()
      for (const worktree of worktrees.records.present())
        if (worktree.setup === 'running' && sessions.findLive(worktree.session))
          worktrees.setUps.start(worktree, { actor: HOST })
      tidy()
    },
    async close() {
      clearInterval(timer)
      for (const wait of lingering) clearTimeout(wait)
      await Promise.all([edits.close(), retirement.close(), tidying])
    },
  }
}
