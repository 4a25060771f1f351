import type { Notice } from '@shared/notices'
import type { Coordination } from '../coordination/coordination'
import type { Session } from '../coordination/sessions/session'
import type { SyntaxThread } from '../projects/syntax/syntax-thread'
import { DryRuns } from '../projects/worktrees/edits/dry-run'
import { codeGrammarOf } from './clashes/name-book'
import type { PresentEdits } from './present-edits'

// Dry runs grow with the square of the sessions on a file. With more, only edits on disk get them.
const MAX_SESSIONS_FOR_CHANGESETS = 8

/** Compares two sessions' present edits of one file. */
export class ConflictForecast {
  readonly #dryRuns = new DryRuns()

  constructor(
    private readonly coordination: Coordination,
    private readonly edits: PresentEdits,
    private readonly syntax: SyntaxThread,
  ) {}

  /** The lines of my version that would not merge, if any. */
  async predict(me: Session, other: Session, file: string): Promise<Notice['lines']> {
    const { targets, sessions } = this.coordination
    const isCrowded = (sessions.index.paths.node(file)?.marks.size ?? 0) > MAX_SESSIONS_FOR_CHANGESETS
    if (isCrowded && !me.edited.includes(file) && !other.edited.includes(file)) return undefined
    const { project, path: inner } = targets.locate(file)
    const [mine, theirs] = await Promise.all([me, other].map((one) => this.edits.editOf(one, project, inner)))
    return mine && theirs && this.#dryRuns.conflictOf(project.repository, inner, mine, theirs)
  }

  /** The innermost functions and classes that both have changed, such as `Cart.total`. */
  async meeting(pair: readonly Session[], file: string): Promise<string[]> {
    const { project, path: inner } = this.coordination.targets.locate(file)
    const grammar = codeGrammarOf(file)
    const scopesOf = async (session: Session): Promise<string[]> => {
      const { before, after } = (await this.edits.editOf(session, project, inner)) ?? {}
      if (!grammar || !before || !after) return []
      const texts = { before: String(await before.read()), after: String(await after.read()) }
      return (await this.syntax.run('changedScopes', { grammar, ...texts })) ?? []
    }
    const [mine = [], theirs = []] = await Promise.all(pair.map(scopesOf))
    const shared = mine.filter((scope) => theirs.includes(scope))
    return shared.filter((scope) => !shared.some((other) => other.startsWith(`${scope}.`)))
  }
}
