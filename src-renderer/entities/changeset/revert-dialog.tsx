import type { RevertPreview, RevertScope } from '@shared/api/gates'
import { actorName, revertObstacle } from '@shared/sentences'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { Confirm, openDialog } from '../../ui/dialog'
import { DiffView } from '../../ui/diff/view'
import { Segmented } from '../../ui/fields'
import { plural, visible } from '../../ui/format'
import { Scroll } from '../../ui/layout'
import { Callout, ErrorNote, Loading } from '../../ui/states'
import { toast } from '../../ui/toast'
import { reveal } from '../navigation'
import { followOutcome, toastOutcome } from './dialogs'
import './revert.css'

const MOST_NAMED = 5

/** Where a revert starts from. The dialog offers each scope that is given, in this order. */
interface Origin {
  changeset: string
  session?: string
  agent?: string
}

export function openRevertDialog(origin: Origin): void {
  openDialog(<RevertDialog origin={origin} />)
}

function choicesOf({ changeset, session, agent }: Origin): { value: string; label: string; scope: RevertScope }[] {
  return [
    { value: 'changeset', label: 'This changeset', scope: { changeset } },
    ...(session ? [{ value: 'session', label: 'All of its session', scope: { session } }] : []),
    ...(agent ? [{ value: 'agent', label: `All by ${actorName(agent)}`, scope: { agent } }] : []),
  ]
}

function Preview({ preview, isSingle }: { preview: RevertPreview; isSingle: boolean }): ReactNode {
  const { changesets, more, diff, truncated } = preview
  const clear = changesets.filter((entry) => !entry.obstacle)
  const blocked = changesets.filter((entry) => entry.obstacle)
  const named = clear.slice(0, MOST_NAMED).map(({ title }) => `“${title}”`)
  const rest = clear.length > MOST_NAMED ? ` and ${clear.length - MOST_NAMED} more` : ''
  return (
    <Scroll label="Preview">
      {changesets.length === 0 && <p className="faint">Nothing has landed that could be reverted.</p>}
      {clear.length > 0 && <p className="prose">{visible(`This undoes ${named.join(', ')}${rest}.`)}</p>}
      {blocked.length > 0 && (
        <Callout tone="warn">
          {blocked.map((entry) => (
            <p key={entry.changeset} className="prose">
              {visible(
                `“${entry.title}” ${isSingle ? 'cannot simply be undone' : 'is left as it is'}: ${revertObstacle(entry)}.`,
              )}
            </p>
          ))}
        </Callout>
      )}
      {more && <Callout tone="warn">Older changesets are left for another revert.</Callout>}
      {diff && <DiffView diff={diff} truncated={truncated} />}
    </Scroll>
  )
}

function RevertDialog({ origin }: { origin: Origin }): ReactNode {
  const choices = choicesOf(origin)
  const labels = Object.fromEntries(choices.map(({ value, label }) => [value, label]))
  const [chosen, choose] = useState('changeset')
  const scope = choices.find(({ value }) => value === chosen)?.scope ?? { changeset: origin.changeset }
  const { data, error, isFetching } = useHostQuery('reverts.preview', scope)
  const isSingle = 'changeset' in scope
  // A single changeset may conflict: its revert is then held, and can be resolved.
  const mustResolve = isSingle && data?.changesets[0]?.obstacle === 'conflict'
  const changesets =
    data?.changesets.filter((entry) => mustResolve || !entry.obstacle).map((entry) => entry.changeset) ?? []
  const count = changesets.length > 1 ? ` ${plural(changesets.length, 'changeset')}` : ''
  return (
    <Confirm
      wide
      title="Revert"
      description="New commits undo the work, and everyone else’s stays. They go through the gates like any land."
      action={mustResolve ? 'Revert and resolve' : `Revert${count}`}
      asksReason
      reasonHint="It goes into the commit message, and the agent is told."
      disabled={isFetching || changesets.length === 0}
      onConfirm={async (reason) => {
        const revert = await askHost('changesets.revert', { changesets, reason, wait: false })
        if (mustResolve) reveal('changeset', revert.changeset)
        followOutcome(revert, (now) => (now.landed ? toast(`Reverted${count}`) : toastOutcome(now)))
      }}
    >
      {choices.length > 1 && (
        <div className="row">
          <Segmented label="What to revert" value={chosen} options={labels} onChange={choose} />
        </div>
      )}
      <div className="revert-preview">
        {error ? <ErrorNote error={error} /> : data ? <Preview preview={data} isSingle={isSingle} /> : <Loading />}
      </div>
    </Confirm>
  )
}
