import { z } from 'zod'
import { errorSchema } from './failure'

export const changedFileSchema = z.object({
  /** Relative to the project. */
  path: z.string(),
  status: z.enum(['modified', 'added', 'deleted', 'renamed', 'copied', 'conflicted', 'untracked']),
  /** Whether the index holds this change, none of it, or a part. */
  staged: z.enum(['yes', 'no', 'partly']),
  /** Where a renamed or copied file came from. */
  from: z.string().optional(),
})
export type ChangedFile = z.infer<typeof changedFileSchema>

/** What a query can ask about a project. */
export const repoFactsSchema = z.object({
  /** Null when HEAD is detached. */
  branch: z.string().nullable(),
  upstream: z.string().nullable(),
  dirty: z.boolean(),
  changes: z.number(),
  ahead: z.number(),
  behind: z.number(),
  /** Null when there is no commit yet. */
  last_commit: z.object({ commit: z.string(), at: z.number(), subject: z.string() }).nullable(),
  languages: z.array(z.string()),
})
export type RepoFacts = z.infer<typeof repoFactsSchema>

/** A project as the Repositories view shows it. With none of `facts`, `skipped` and `error`, it is still being read. */
export const repoRowSchema = z.object({
  name: z.string(),
  path: z.string(),
  tags: z.array(z.string()),
  /** The projects that it needs, by name. */
  needs: z.array(z.string()),
  /** The entries of its `depends_on` that no project is called or provides. */
  unresolved: z.array(z.string()),
  facts: repoFactsSchema.optional(),
  /** The last `git fetch` or `git pull` in its checkout brought no answer from the remote. */
  fetch_failed: z.boolean().optional(),
  /** The first of its changed files. */
  files: z.array(changedFileSchema).optional(),
  skipped: z.string().optional(),
  error: z.string().optional(),
})
export type RepoRow = z.infer<typeof repoRowSchema>

export const repoBoardSchema = z.object({
  projects: z.array(repoRowSchema),
  /** Why the projects cannot be listed. */
  error: errorSchema.optional(),
  /** Why changes on disk show late. */
  watch_problem: z.string().optional(),
})
export type RepoBoard = z.infer<typeof repoBoardSchema>

export const rollbackSchema = z.object({
  status: z.enum(['success', 'failed']),
  restored: z.array(
    z.object({
      project: z.string(),
      /** Null when no file had to be taken away. */
      stash: z.string().nullable(),
      /** Newest first. */
      replaced_commits: z.array(z.string()),
    }),
  ),
  failed: z.array(z.object({ project: z.string(), error: z.string() })),
})
export type Rollback = z.infer<typeof rollbackSchema>

/** The shell command that brings back what a rollback took out of a project. The stash was made on top of the commits. */
export function recoveryCommand(kept: { stash?: string | null; replaced_commits: string[] }): string | undefined {
  const [newest] = kept.replaced_commits
  const steps = [newest && `git merge --ff --no-edit ${newest}`, kept.stash && `git stash apply ${kept.stash}`]
  return steps.filter(Boolean).join(' && ') || undefined
}

/** An atomic batch that a crash cut short, or whose rollback failed. */
export const interruptedBatchSchema = z.object({
  call: z.string(),
  agent: z.string(),
  command: z.array(z.string()),
  started_at: z.number(),
  /** The projects that it reached, and that have not been put back. */
  projects: z.array(z.string()),
  /** Why the last rollback failed. Empty if none has been tried. */
  failed: rollbackSchema.shape.failed,
})
export type InterruptedBatch = z.infer<typeof interruptedBatchSchema>
