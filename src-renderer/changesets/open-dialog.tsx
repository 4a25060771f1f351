import type { ChangesetView } from '@shared/changesets'
import type { ComponentType, ReactNode } from 'react'
import { create } from 'zustand'

type ChangesetDialog = ComponentType<{ changeset: ChangesetView }>

// Held outside the lists, so that a dialog outlives the row that opened it.
const useOpenDialog = create<{ Dialog: ChangesetDialog; changeset: ChangesetView } | undefined>(() => undefined)

export function openChangesetDialog(Dialog: ChangesetDialog, changeset: ChangesetView): void {
  useOpenDialog.setState({ Dialog, changeset }, true)
}

export function closeChangesetDialog(): void {
  useOpenDialog.setState(undefined, true)
}

export function OpenChangesetDialog(): ReactNode {
  const open = useOpenDialog()
  return open && <open.Dialog changeset={open.changeset} />
}
