import type { ChangesetView } from '@shared/changesets'
import { Ban, Check, RotateCw, Trash2, Undo2, Zap } from 'lucide-react'
import { askHost } from '../../api/connection'
import type { Action } from '../../ui/actions'
import { openDialog } from '../../ui/dialog'
import { toastError } from '../../ui/toast'
import { DiscardDialog, followOutcome, ForceDialog, ReplayDialog } from './dialogs'
import { isOpen } from './open-changesets'
import { openRevertDialog } from './revert-dialog'
import { ReviewDialog } from './review/dialogs'
import { type Reviewed, subjectOf } from './review/unsent'

interface ChangesetAction extends Omit<Action, 'run'> {
  applies: (changeset: ChangesetView) => boolean
  run: (reviewed: Reviewed) => void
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
    run: (reviewed) => openDialog(<ForceDialog {...reviewed} />),
  },
  {
    title: 'Replay',
    icon: RotateCw,
    keys: 'r',
    applies: ({ status }) => status === 'stopped',
    run: (reviewed) => openDialog(<ReplayDialog {...reviewed} />),
  },
  {
    title: 'Approve',
    icon: Check,
    keys: 'y',
    primary: true,
    applies: ({ waiting_for }) => waiting_for === 'review',
    run: (reviewed) => openDialog(<ReviewDialog {...reviewed} verdict="approve" />),
  },
  {
    title: 'Reject',
    icon: Ban,
    keys: 'x',
    applies: ({ waiting_for }) => waiting_for === 'review',
    run: (reviewed) => openDialog(<ReviewDialog {...reviewed} verdict="reject" />),
  },
  {
    title: 'Check again',
    icon: RotateCw,
    keys: 'r',
    applies: ({ status }) => status === 'failed_checks',
    run: ({ changeset: { changeset } }) =>
      void askHost('changesets.recheck', { changeset, wait: false }).then(followOutcome, toastError),
  },
  {
    title: 'Revert',
    icon: Undo2,
    keys: 'u',
    applies: ({ status }) => status === 'landed',
    run: ({ changeset: { changeset, session, agent } }) => openRevertDialog({ changeset, session, agent }),
  },
  {
    title: 'Discard',
    icon: Trash2,
    keys: 'd',
    applies: isOpen,
    run: (reviewed) => openDialog(<DiscardDialog {...reviewed} />),
  },
]

/** `subject` names the diff whose unsent comments go along with a decision. */
export function changesetActions(changeset: ChangesetView, subject = subjectOf(changeset)): Action[] {
  return ACTIONS.filter(({ applies }) => applies(changeset)).map(({ run, ...action }) => ({
    ...action,
    acts: true,
    run: () => run({ changeset, subject }),
  }))
}
