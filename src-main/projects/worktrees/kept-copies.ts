import { hash } from 'node:crypto'
import type { OpenProject } from '../../coordination/targets'
import { changesBetween } from '../../base/git/diff-tree'
import { writeCommit } from '../../base/git/fast-import'
import { setRefs } from '../../base/git/refs'
import { stagedChanges } from '../../base/git/worktree'
import type { WorktreeRecords } from './records'
import type { Tree, Worktree } from './worktree'

export interface KeptCopy {
  project: string
  ref: string
  holds: string
}

export function keptCopiesOf(worktree: Worktree | undefined): KeptCopy[] {
  return worktree?.trees.flatMap(({ project, kept = [] }) => kept.map((copy) => ({ project, ...copy }))) ?? []
}

/** Keeps what a sync or the removal of a tree is about to destroy. Each copy has a ref that never moves. */
export class Keeper {
  constructor(
    private readonly records: WorktreeRecords,
    private readonly worktree: Worktree,
    private readonly project: OpenProject,
    private readonly tree: Tree,
  ) {}

  /** Keeps a commit and its history. A second copy with the same `key` is not made. */
  async commit(commit: string, holds: string, key = commit): Promise<void> {
    const ref = `refs/swarmdeck/kept/${this.worktree.session}/${key.slice(0, 12)}`
    const copies = keptCopiesOf(this.records.current(this.worktree))
    if (copies.some((copy) => copy.project === this.tree.project && copy.ref === ref)) return
    await setRefs(this.project.dir, [[ref, commit]])
    this.records.updateTree(this.worktree, this.tree, ({ kept = [] }) => ({ kept: [...kept, { ref, holds }] }))
  }

  /** Keeps the files of a snapshot, as a commit on `head`, and answers with that commit. */
  async files(head: string | null, tree: string, holds: string): Promise<string> {
    const commit = await writeCommit(this.project.repository, { parent: head, tree, changes: [], message: holds })
    await this.commit(commit, holds)
    return commit
  }

  /** Keeps the index, if it has a version of a file that is neither in `head` nor in the snapshot of the files. */
  async staged(head: string | null, snapshot: string): Promise<void> {
    const { repository } = this.project
    const staged = await stagedChanges(this.tree.dir, await repository.treeish(head))
    if (staged.length === 0) return
    const onDisk = new Set((await changesBetween(repository, head, snapshot)).map((change) => change.blob))
    const changes = staged.filter(({ blob }) => blob !== null && !onDisk.has(blob))
    if (changes.length === 0) return
    const holds = 'Files as they were staged, before later edits'
    const commit = await writeCommit(repository, { parent: head, changes, message: holds })
    await this.commit(commit, holds, hash('sha1', JSON.stringify(changes)))
  }
}
