import { type ChangesetView, otherSideOf } from '@shared/changesets'
import type { Notice } from '@shared/notices'
import { changesetSentence, firstAndRest } from '@shared/sentences'
import { CircleCheck, GitMerge, Hand, RotateCw, Zap } from 'lucide-react'
import { type ReactNode, use } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { toneOf } from '../../ui/badge'
import { Button } from '../../ui/button'
import { CloseDialog, Confirm, Dialog, openDialog } from '../../ui/dialog'
import { plural, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { Callout, ErrorNote, Loading } from '../../ui/states'
import { toast, toastError } from '../../ui/toast'
import { reveal } from '../navigation'
import { NoticeList } from '../notice/notice-line'
import { branchOf, titleOf } from './open-changesets'
import { type Reviewed, useUnsent } from './review/unsent'

/** Says what really came of a command: a forced changeset may still conflict or wait. */
export function toastOutcome(changeset: ChangesetView): void {
  const action = { label: 'Show', run: () => reveal('changeset', changeset.changeset) }
  toast(visible(changesetSentence(changeset)), { tone: toneOf(changeset.status), action })
}

/** For a decision that was sent with `wait: false`. The gates may take long, so nothing in the window waits for this. */
export function followOutcome({ changeset }: ChangesetView, tell = toastOutcome): void {
  void askHost('changesets.passed', { changeset }).then(tell, toastError)
}

export function describe(changeset: ChangesetView): string {
  return visible(`“${titleOf(changeset)}” by ${changeset.agent}, ${plural(changeset.files_changed.length, 'file')}`)
}

function MergeOutlook(props: { changeset: ChangesetView; conflicts: readonly { path: string }[] }): ReactNode {
  const branch = branchOf(props.changeset)
  const paths = firstAndRest(props.conflicts.map(({ path }) => path))
  return (
    <Callout tone={paths ? 'danger' : 'ok'} icon={GitMerge}>
      {visible(paths ? `It would conflict with ${branch} in ${paths}.` : `It still merges cleanly with ${branch}.`)}
    </Callout>
  )
}

function overlapKey({ level, session, commit, untrusted }: Notice): string {
  return [level, session, commit, untrusted.path].join('\n')
}

export function ForceDialog({ changeset, subject }: Reviewed): ReactNode {
  const unsent = useUnsent({ changeset, subject })
  const id = { changeset: changeset.changeset }
  const now = useHostQuery('changesets.rehearse', id).data
  const all = [...otherSideOf(changeset), ...(now?.stopped_by ?? [])]
  const overridden = [...new Map(all.map((notice) => [overlapKey(notice), notice])).values()]
  return (
    <Confirm
      title={visible(`Force land on ${branchOf(changeset)}?`)}
      description={`${describe(changeset)}. The agents on the other side are told.`}
      action="Force land"
      asksReason
      onConfirm={(reason) =>
        askHost('changesets.force', { ...id, reason, wait: false })
          .then(followOutcome)
          .then(unsent.send)
      }
    >
      <Section title="This overrides">
        <NoticeList label="What this overrides" notices={overridden} linked={false} />
      </Section>
      {now && now.conflicts.length > 0 && <MergeOutlook changeset={changeset} conflicts={now.conflicts} />}
      {unsent.note}
    </Confirm>
  )
}

export function DiscardDialog({ changeset, subject }: Reviewed): ReactNode {
  const unsent = useUnsent({ changeset, subject })
  return (
    <Confirm
      danger
      title="Discard this changeset?"
      description={`${describe(changeset)}. It will not land. The agent’s own files are left as they are.`}
      action="Discard"
      asksReason
      onConfirm={(reason) =>
        askHost('changesets.discard', { changeset: changeset.changeset, reason }).then(toastOutcome).then(unsent.send)
      }
    >
      {unsent.note}
    </Confirm>
  )
}

export function ReplayDialog({ changeset, subject }: Reviewed): ReactNode {
  const { data, error, isFetching, refetch } = useHostQuery('changesets.rehearse', { changeset: changeset.changeset })
  const close = use(CloseDialog)
  const force = (): void => {
    close()
    openDialog(<ForceDialog changeset={changeset} subject={subject} />)
  }
  const footer = (
    <>
      <Button icon={RotateCw} busy={isFetching} onClick={() => void refetch()}>
        Replay again
      </Button>
      <span className="grow" />
      <Button onClick={close}>Close</Button>
      <Button acts variant="primary" icon={Zap} onClick={force}>
        Force land
      </Button>
    </>
  )
  return (
    <Dialog
      title="If it were sent now"
      description={`${describe(changeset)}. A replay changes nothing, and tells no agent.`}
      footer={footer}
    >
      {error ? <ErrorNote error={error} /> : !data && <Loading />}
      {data && !error && (
        <div className="stack">
          <MergeOutlook changeset={changeset} conflicts={data.conflicts} />
          {data.stopped_by.length === 0 ? (
            <Callout tone={data.needs_force ? 'warn' : 'ok'} icon={data.needs_force ? Hand : CircleCheck}>
              {data.needs_force ? 'The overlap has gone; it still needs force.' : 'Nothing would stop it now.'}
            </Callout>
          ) : (
            <>
              <Callout tone="warn" icon={Hand}>
                {plural(data.stopped_by.length, 'overlap')} would stop it.
              </Callout>
              <NoticeList label="What would stop it now" notices={data.stopped_by} linked={false} />
            </>
          )}
        </div>
      )}
    </Dialog>
  )
}
