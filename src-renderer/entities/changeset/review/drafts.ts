import type { ChangesetView } from '@shared/changesets'
import type { LineComment } from '@shared/reviews'
import { create } from 'zustand'

const NONE: readonly LineComment[] = []

/** Comments on lines that have not been sent, by changeset and revision. They outlast a look at another view. */
const useAllDrafts = create<Record<string, readonly LineComment[] | undefined>>(() => ({}))

function keyOf({ changeset, revision }: ChangesetView): string {
  return `${changeset} ${revision}`
}

export function useDrafts(
  changeset: ChangesetView,
): [readonly LineComment[], (drafts: readonly LineComment[]) => void] {
  const key = keyOf(changeset)
  const set = (drafts: readonly LineComment[]): void => {
    const { [key]: _replaced, ...others } = useAllDrafts.getState()
    useAllDrafts.setState(drafts.length > 0 ? { ...others, [key]: drafts } : others, true)
  }
  return [useAllDrafts((all) => all[key] ?? NONE), set]
}

export function written(drafts: readonly LineComment[]): LineComment[] {
  return drafts.filter(({ text }) => text.trim() !== '')
}
