import type { ChangesetView } from '@shared/changesets'
import { RotateCw, Trash2, Zap } from 'lucide-react'
import type { Action } from '../ui/actions'
import { DiscardDialog, ForceDialog, ReplayDialog } from './dialogs'
import { isOpen } from './open-changesets'
import { openChangesetDialog } from './open-dialog'

interface ChangesetAction extends Omit<Action, 'run'> {
  applies: (changeset: ChangesetView) => boolean
  run: (changeset: ChangesetView) => void
}

/** All that can be done to a changeset: in its details, on the overview, in the palette and by key. */
const ACTIONS: readonly ChangesetAction[] = [
  {
    title: 'Force land',
    icon: Zap,
    keys: 'f',
    primary: true,
    // A forced land that ended in an error may be tried again.
    applies: ({ status, forced }) => status === 'stopped' || (status === 'failed' && forced !== undefined),
    run: (changeset) => openChangesetDialog(ForceDialog, changeset),
  },
  {
    title: 'Replay',
    icon: RotateCw,
    keys: 'r',
    applies: ({ status }) => status === 'stopped',
    run: (changeset) => openChangesetDialog(ReplayDialog, changeset),
  },
  {
    title: 'Discard',
    icon: Trash2,
    keys: 'd',
    applies: isOpen,
    run: (changeset) => openChangesetDialog(DiscardDialog, changeset),
  },
]

export function changesetActions(changeset: ChangesetView): Action[] {
  return ACTIONS.filter(({ applies }) => applies(changeset)).map(({ run, ...action }) => ({
    ...action,
    acts: true,
    run: () => run(changeset),
  }))
}
