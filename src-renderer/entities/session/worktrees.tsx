import type { WorktreeView } from '@shared/api/overlaps'
import type { UseQueryResult } from '@tanstack/react-query'
import { ArchiveRestore, FolderTree } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { Named } from '../../ui/agent-name'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { CopyButton } from '../../ui/copy-button'
import { useMatcher } from '../../ui/filter-field'
import { baseName, formatBytes, plural, visible } from '../../ui/format'
import { List } from '../../ui/list'
import { EmptyState, Loaded } from '../../ui/states'
import { toast } from '../../ui/toast'
import { useSelected } from '../navigation'

export function useWorktrees(): UseQueryResult<WorktreeView[]> {
  return useHostQuery('worktrees.list', {})
}

/** "3 worktrees, 1.2 GiB on disk". */
export function diskUse(worktrees: readonly WorktreeView[]): string | undefined {
  const present = worktrees.filter(({ path }) => path !== undefined)
  const bytes = present.reduce((sum, worktree) => sum + (worktree.bytes ?? 0), 0)
  return present.length === 0 ? undefined : `${plural(present.length, 'worktree')}, ${formatBytes(bytes)} on disk`
}

function RestoreButton({ session }: { session: string }): ReactNode {
  const { mutateAsync, isPending } = useHostCommand('sessions.restore')
  // The button unmounts before the answer comes, so a callback given to `mutate` would never run.
  const restore = (): void =>
    void mutateAsync({ session }).then(
      ({ worktree }) => toast('The edits are back in a worktree', { detail: worktree }),
      () => {},
    )
  return (
    <Button small acts icon={ArchiveRestore} busy={isPending} onClick={restore}>
      Restore
    </Button>
  )
}

export function WorktreeLine({
  worktree: { session, path, adopted, bytes, saved_ref },
}: {
  worktree: WorktreeView
}): ReactNode {
  return (
    <div className="row grow">
      {path === undefined ? (
        <>
          <span className="soft grow truncate" title={saved_ref}>
            Removed. Its unlanded edits are saved.
          </span>
          <RestoreButton session={session} />
        </>
      ) : (
        <>
          <span className="mono grow truncate" title={visible(path)}>
            …/{visible(baseName(path))}
          </span>
          {adopted && <Badge title="The agent brought it, so it is never removed">adopted</Badge>}
          <span className="soft number">{bytes === undefined ? '' : formatBytes(bytes)}</span>
          <CopyButton text={path} />
        </>
      )}
    </div>
  )
}

/** Largest first, then those that only left saved edits. */
export function WorktreeList({ filter }: { filter: string }): ReactNode {
  const matches = useMatcher(filter)
  const [selected, select] = useSelected('session')
  const empty = (
    <EmptyState icon={FolderTree} title={filter ? 'No worktree matches' : 'No worktrees'}>
      An agent gets one by calling <code>task_start</code> with <code>worktree: true</code>.
    </EmptyState>
  )
  return (
    <Loaded query={useWorktrees()}>
      {(worktrees) => (
        <List
          label="Worktrees"
          items={worktrees
            .filter(({ agent, path }) => matches([agent, path]))
            .sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0))}
          keyOf={({ session }) => session}
          columns="minmax(4rem, 1fr) minmax(0, 5fr)"
          selected={selected}
          onSelect={select}
          empty={empty}
        >
          {(worktree) => (
            <>
              <strong className="truncate">
                <Named text={worktree.agent} />
              </strong>
              <WorktreeLine worktree={worktree} />
            </>
          )}
        </List>
      )}
    </Loaded>
  )
}
