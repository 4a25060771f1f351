import type { ChangesetView } from '@shared/changesets'
import type { ReactNode } from 'react'
import { CopyButton } from '../../ui/copy-button'
import { visible } from '../../ui/format'

/** How a land on a task's branch gets to its real target. The window opens no addresses, so the address is shown for copying. */
export function PullRequestLine({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { status, pull_request_into: into, compare_url: address } = changeset
  if (status !== 'landed' || into === undefined) return null
  return (
    <div>
      <p className="soft">
        It reaches <code>{visible(into)}</code> by a pull request{address ? ', which this address opens:' : '.'}
      </p>
      {address && (
        <div className="row">
          <span className="mono truncate" title={address}>
            {visible(address)}
          </span>
          <CopyButton text={address} label="Copy the address" />
        </div>
      )}
    </div>
  )
}
