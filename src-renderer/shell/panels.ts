import { create } from 'zustand'

type Panel = 'palette' | 'keys' | 'connect'

/** The shell's own dialogs, one at a time. */
export const usePanel = create<Panel | undefined>(() => undefined)

export function openPanel(panel: Panel): void {
  usePanel.setState(panel, true)
}

export function closePanel(): void {
  usePanel.setState(undefined, true)
}
