import { create } from 'zustand'

/** The view that shows each kind of item. */
const VIEW_OF = {
  permission: 'overview',
  attention: 'overview',
  task: 'tasks',
  call: 'calls',
  changeset: 'changesets',
  check: 'queue',
  session: 'agents',
  agent: 'agents',
  project: 'repositories',
  overlap: 'overlaps',
  terminal: 'tasks',
  automation: 'automations',
  note: 'knowledge',
}
export type ItemKind = keyof typeof VIEW_OF

interface Navigation {
  /** Missing until a view is chosen. The first view is shown meanwhile. */
  view?: string
  /** Each view keeps its selection while another is shown. */
  selected: Record<string, { kind: string; id: string } | undefined>
}

export const useNavigation = create<Navigation>(() => ({ selected: {} }))

// The place is kept in the address, `#/VIEW/KIND/ID`, so that Back, Forward and a reload work.
function readAddress(): void {
  const [start, view, kind, id] = location.hash.split('/')
  if (start !== '#' || !view) return useNavigation.setState({ view: undefined })
  const item = kind && id ? { kind, id: new URLSearchParams(`id=${id}`).get('id') ?? id } : undefined
  useNavigation.setState(({ selected }) => ({ view, selected: { ...selected, [view]: item } }))
}

function writeAddress(how: 'pushState' | 'replaceState'): void {
  const { view, selected } = useNavigation.getState()
  if (view === undefined) return
  const item = selected[view]
  const address = `#/${view}${item ? `/${item.kind}/${encodeURIComponent(item.id)}` : ''}`
  if (address !== location.hash) history[how](null, '', address)
}

addEventListener('popstate', readAddress)
readAddress()

export function showView(view: string): void {
  useNavigation.setState({ view })
  writeAddress('pushState')
}

/** Goes to a view with nothing selected in it. */
export function showWholeView(view: string): void {
  useNavigation.setState(({ selected }) => ({ selected: { ...selected, [view]: undefined } }))
  showView(view)
}

function setSelected(view: string, kind: ItemKind, id: string | undefined): void {
  const item = id === undefined ? undefined : { kind, id }
  useNavigation.setState(({ selected }) => ({ selected: { ...selected, [view]: item } }))
}

/** Goes to the view that shows this item, and selects it. */
export function reveal(kind: ItemKind, id: string): void {
  setSelected(VIEW_OF[kind], kind, id)
  showView(VIEW_OF[kind])
}

/** With `remember`, Back undoes the choice, as befits an item that takes the whole view. */
type Select = (id: string | undefined, options?: { remember: boolean }) => void

/** The selected item of a kind. A view has one selection, so choosing a session lets go of an agent. */
export function useSelected(kind: ItemKind, view = VIEW_OF[kind]): [string | undefined, Select] {
  const item = useNavigation((state) => state.selected[view])
  const select: Select = (id, options) => {
    setSelected(view, kind, id)
    writeAddress(options?.remember ? 'pushState' : 'replaceState')
  }
  return [item?.kind === kind ? item.id : undefined, select]
}

type Panel = 'palette' | 'keys' | 'connect'

/** The app's own dialogs, one at a time. */
export const usePanel = create<Panel | undefined>(() => undefined)

export function openPanel(panel: Panel): void {
  // A native menu works over a dialog too, and this panel may show a token that cannot be shown again.
  if (usePanel.getState() !== 'connect') usePanel.setState(panel, true)
}

export function closePanel(): void {
  usePanel.setState(undefined, true)
}
