import { create } from 'zustand'
import { persist } from 'zustand/middleware'

interface KeptLists<Item> {
  useList: (subject: string) => readonly Item[]
  update: (subject: string, change: (items: readonly Item[]) => readonly Item[]) => void
}

/** A list for each task or changeset, which outlasts a reload. Past `most` lists, the one changed longest ago goes. */
export function keptLists<Item>(name: string, most: number): KeptLists<Item> {
  const none: readonly Item[] = []
  const useLists = create<{ lists: [string, readonly Item[]][] }>()(
    persist((): { lists: [string, readonly Item[]][] } => ({ lists: [] }), { name }),
  )
  // Without this, a second window would write its older copy over what the first has added.
  addEventListener('storage', ({ key }) => key === name && void useLists.persist.rehydrate())
  return {
    useList: (subject) => useLists(({ lists }) => lists.find(([key]) => key === subject)?.[1] ?? none),
    update: (subject, change) =>
      useLists.setState(({ lists }) => {
        const items = change(lists.find(([key]) => key === subject)?.[1] ?? none)
        const others = lists.filter(([key]) => key !== subject)
        return { lists: items.length > 0 ? [...others.slice(1 - most), [subject, items]] : others }
      }),
  }
}
