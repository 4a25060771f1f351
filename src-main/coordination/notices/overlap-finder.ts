import { Failure } from '@shared/failure'
import type { Notice } from '@shared/notices'
import { joinPath } from '@shared/paths'
import picomatch from 'picomatch'
import type { BranchCommit } from '../../base/git/log'
import type { Foundation } from '../foundation'
import type { BranchLogs } from '../lands/branch-log'
import { filesWithin } from '../lands/commit-index'
import type { Land, Lands } from '../lands/lands'
import { aboutSession, type Duplicate, duplicatesOf, liveOverlaps } from '../overlaps/live-overlaps'
import { byUrgency, type Clash, EVERY_FILE, type Overlap } from '../overlaps/overlap'
import { applyStopOn } from '../overlaps/stop-rule'
import { type Base, pathsOf, type Session, titleOf } from '../sessions/session'
import { type OpenProject, pathIn, touches } from '../targets'

// A dry run takes a git process or two. Further files that two sessions share stay `same_file`.
const MAX_DRY_RUNS = 20

/** What takes a look inside the files. */
export interface Forecasts {
  /** The lines of my version of a file that would not merge with theirs, if any. Both have changed it. */
  conflict(mine: Session, theirs: Session, path: string): Promise<Notice['lines']>
  /** The clashes of some files of mine with live sessions, and with the lands since `bases`. */
  clashes(me: Session, files: readonly string[], bases: Record<string, Base>): Promise<Clash[]>
}

interface FinderParts extends Foundation<'sessions' | 'targets' | 'settings'> {
  branchLogs: BranchLogs
  lands: Lands
  forecasts: Forecasts
}

/** Works out overlaps from the live sessions and from git's history. It throws rather than leave one out. */
export class OverlapFinder {
  #quiet: { patterns: readonly string[]; matches: (path: string) => boolean } | undefined

  constructor(private readonly parts: FinderParts) {}

  /** All of a session's overlaps, the most urgent first. */
  ofSession(session: Session, near: boolean): Promise<Overlap[]> {
    return this.#find(session, pathsOf(session), new Set(session.folders), session.bases, near)
  }

  /** The overlaps of a changeset's files, made against `bases`. */
  ofFiles(session: Session, files: readonly string[], bases: Record<string, Base>): Promise<Overlap[]> {
    return this.#find(session, files, new Set(), bases, false)
  }

  /** The lands on a session's paths since `bases`. */
  async landedSince(session: Session, bases: Record<string, Base>): Promise<Overlap[]> {
    const paths = pathsOf(session)
    const all = await this.#withClashes(session, paths, bases, await this.#landed(session, paths, bases))
    return this.#judged(all.filter(({ about }) => about.commit !== undefined))
  }

  /** A session's overlaps with other live sessions, leaving out lands. */
  withLiveWork(session: Session, near: boolean): Promise<Overlap[]> {
    return this.#find(session, pathsOf(session), new Set(session.folders), {}, near)
  }

  /** Live work on some paths, other than that of `me`. */
  onPaths(
    me: Session | undefined,
    paths: readonly string[],
    { duplicates = [] }: { duplicates?: Duplicate[] } = {},
  ): Overlap[] {
    const question = { me, paths, folders: new Set(me?.folders), duplicates, near: false, isQuiet: this.#isQuiet() }
    return this.#judged(liveOverlaps(this.parts.sessions.index, question))
  }

  async #find(
    asking: Session,
    paths: readonly string[],
    folders: ReadonlySet<string>,
    bases: Record<string, Base>,
    near: boolean,
  ): Promise<Overlap[]> {
    const { sessions } = this.parts
    const landed = await this.#landed(asking, paths, bases)
    const [{ index }, me] = [sessions, sessions.findLive(asking.id) ?? asking]
    const duplicates = duplicatesOf(index, me)
    const live = liveOverlaps(index, { me, paths, folders, duplicates, near, isQuiet: this.#isQuiet() })
    await Promise.all(live.map((overlap) => this.#addConflicts(me, overlap)))
    return this.#judged(await this.#withClashes(me, paths, bases, [...landed, ...live]))
  }

  #judged(overlaps: readonly Overlap[]): Overlap[] {
    applyStopOn(this.parts.settings.current().stop_on, overlaps)
    return overlaps.toSorted(byUrgency)
  }

  async #withClashes(
    me: Session,
    paths: readonly string[],
    bases: Record<string, Base>,
    overlaps: Overlap[],
  ): Promise<Overlap[]> {
    const { sessions, forecasts } = this.parts
    const clashes = await forecasts.clashes(sessions.current(me), paths, bases)
    if (clashes.length === 0) return overlaps
    const found = new Map(overlaps.map((overlap) => [overlap.subject, overlap]))
    const isQuiet = this.#isQuiet()
    for (const { other, ...clash } of clashes) {
      const subject = 'session' in other ? other.session : other.commit
      const about = 'session' in other ? this.#aboutLive(subject) : this.#aboutOthersCommit(me, other)
      if (!about) continue
      const overlap = found.get(subject) ?? { subject, about, reasons: [] }
      overlap.reasons.push({ ...clash, stops: isQuiet(clash.path) ? undefined : clash.path })
      found.set(subject, overlap)
    }
    return [...found.values()]
  }

  #aboutLive(id: string): Overlap['about'] | undefined {
    const session = this.parts.sessions.findLive(id)
    return session && aboutSession(session)
  }

  /** Nothing for a commit that the session's agent has landed itself, and so knows. */
  #aboutOthersCommit(me: Session, commit: BranchCommit): Overlap['about'] | undefined {
    const land = this.parts.lands.of(commit.commit)
    const isOwn = land?.agent === me.agent && (land.session === me.id || land.at <= me.startedAt)
    return isOwn ? undefined : aboutCommit(commit, land)
  }

  async #addConflicts(me: Session, { about, reasons }: Overlap): Promise<void> {
    const { sessions, forecasts } = this.parts
    let dryRuns = 0
    for (const reason of reasons) {
      const { path } = reason
      if (path === undefined || path !== reason.otherPath || about.session === undefined) continue
      const marks = sessions.index.paths.node(path)?.marks
      const theirs = marks?.get(me.id)?.changed ? sessions.find(about.session) : undefined
      if (!theirs || !marks?.get(theirs.id)?.changed || ++dryRuns > MAX_DRY_RUNS) continue
      const lines = await forecasts.conflict(sessions.current(me), theirs, path)
      if (lines) Object.assign(reason, { level: 'conflict', lines })
    }
  }

  async #landed(me: Session, paths: readonly string[], bases: Record<string, Base>): Promise<Overlap[]> {
    const { targets, branchLogs, lands } = this.parts
    const isQuiet = this.#isQuiet()
    const found = new Map<string, Overlap>()
    for (const land of me.taskKey === undefined ? [] : lands.forTask(me.taskKey)) {
      if (land.agent === me.agent || land.at < me.startedAt) continue
      const about = {
        ...aboutLand(land),
        by: 'task_key' as const,
        untrusted: { title: land.title, task_key: me.taskKey },
      }
      found.set(land.commit, { subject: land.commit, about, reasons: [{ level: 'landed', stops: EVERY_FILE }] })
    }
    for (const [name, { ref, commit: base }] of paths.length > 0 ? Object.entries(bases) : []) {
      const project = this.#usable(name, paths)
      const mine = project ? paths.filter((path) => touches(project, path)) : []
      const head = project && ref && mine.length > 0 ? await targets.head(project, ref) : null
      if (!project || !ref || head === null || head === base) continue
      const since = await branchLogs.since(project.repository, ref, base, head)
      for (const path of mine) {
        const inner = pathIn(project, path)
        for (const commit of since(inner)) {
          const about = this.#aboutOthersCommit(me, commit)
          if (!about) continue
          const overlap = found.get(commit.commit) ?? { subject: commit.commit, about, reasons: [] }
          found.set(commit.commit, overlap)
          for (const file of filesWithin(commit, inner)) {
            const otherPath = joinPath(project.path, file)
            overlap.reasons.push({
              level: 'landed',
              path,
              otherPath,
              stops: isQuiet(otherPath) ? undefined : otherPath,
            })
          }
        }
      }
    }
    return [...found.values()]
  }

  /**
   * A project that has left the workspace has no lands to hear of, and a land in it fails on its own. A broken project
   * is an error only for work that lies in it.
   */
  #usable(name: string, paths: readonly string[]): OpenProject | undefined {
    const { targets } = this.parts
    const project = targets.usable(name)
    for (const path of project ? [] : paths) {
      try {
        targets.locate(path)
      } catch (error) {
        if (!(error instanceof Failure && ['unknown_project', 'not_cloned'].includes(error.code))) throw error
      }
    }
    return project
  }

  #isQuiet(): (path: string) => boolean {
    const patterns = this.parts.settings.current().quiet_paths
    if (this.#quiet?.patterns !== patterns) {
      // As in .gitignore: a pattern with no slash matches at any depth, and a folder stands for all below it.
      const globs = patterns
        .map((pattern) => pattern.replace(/\/$/, ''))
        .map((pattern) => (pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`))
        .flatMap((pattern) => [pattern, `${pattern}/**`])
      const matches = picomatch(globs, { dot: true, nonegate: true })
      this.#quiet = { patterns, matches: (path) => matches(path) }
    }
    return this.#quiet.matches
  }
}

function aboutLand({ agent, session, commit, changeset }: Land): Omit<Overlap['about'], 'untrusted'> {
  return { agent, session, commit, changeset }
}

function aboutCommit({ commit, subject, author }: BranchCommit, land: Land | undefined): Overlap['about'] {
  if (land) return { ...aboutLand(land), untrusted: { title: titleOf(subject) } }
  return { commit, untrusted: { title: titleOf(subject), author: titleOf(author) } }
}
