import type { BranchHealth, CheckHealth, Suspect } from '@shared/checks'
import { actorName, shortCommit } from '@shared/sentences'
import type { UseQueryResult } from '@tanstack/react-query'
import { RotateCw, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { Named } from '../../ui/agent-name'
import { StatusBadge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { plural, visible } from '../../ui/format'
import { RelativeTime } from '../../ui/time'
import { openRevertDialog } from '../changeset/revert-dialog'
import { ItemLink } from '../item-link'
import './check.css'

const MOST_SUSPECTS = 5

export function useBranches(): UseQueryResult<BranchHealth[]> {
  return useHostQuery('checks.branches', {})
}

export function branchName({ project, ref }: { project: string; ref: string }): string {
  return visible(project === '.' ? ref : `${ref} of ${project}`)
}

function SuspectLine({ suspect }: { suspect: Suspect }): ReactNode {
  const { commit, agent, changeset, untrusted } = suspect
  return (
    <li className="row">
      <span className="mono faint">{shortCommit(commit)}</span>
      <span className="grow truncate">
        <ItemLink kind="changeset" id={changeset} text={untrusted.title} />
        <span className="faint">
          {' '}
          by <Named text={agent ? actorName(agent) : untrusted.author} />
        </span>
      </span>
      {changeset && (
        <Button small acts icon={Undo2} onClick={() => openRevertDialog({ changeset })}>
          Revert
        </Button>
      )}
    </li>
  )
}

function blame({ passed, suspects, narrowing }: CheckHealth): string {
  if (passed) return ''
  if (narrowing) return ' · looking for the commit that broke it'
  if (suspects.length === 0) return ' · no land is to blame'
  return suspects.length === 1 ? ' · broken by' : ' · broken by one of'
}

function CheckLine({ check }: { check: CheckHealth }): ReactNode {
  const { name, passed, call, since, suspects } = check
  return (
    <div className="branch-check">
      <p className="soft">
        {call && <ItemLink kind="check" id={call} text={name} />} {passed ? 'began to pass' : 'began to fail'}{' '}
        <RelativeTime at={since} />
        {blame(check)}
      </p>
      {suspects.length > 0 && (
        <ul aria-label="Suspects">
          {suspects.slice(0, MOST_SUSPECTS).map((suspect) => (
            <SuspectLine key={suspect.commit} suspect={suspect} />
          ))}
          {suspects.length > MOST_SUSPECTS && <li className="faint">and older commits</li>}
        </ul>
      )}
    </div>
  )
}

function Branch({ branch }: { branch: BranchHealth }): ReactNode {
  const { project, ref, red, checks, unchecked, gates, review } = branch
  const recheck = useHostCommand('checks.recheck')
  const guards = [
    gates.length > 0 && `Gated by ${gates.join(', ')}`,
    review && 'Needs review',
    unchecked.length > 0 && `No result yet from ${unchecked.join(', ')}`,
  ]
  return (
    <li className="queue-row stack branch">
      <div className="row">
        <strong className="truncate">{branchName(branch)}</strong>
        {checks.length > 0 && <StatusBadge status={red ? 'failed' : 'passed'} label={red ? 'Red' : 'Green'} />}
        <span className="grow faint truncate">{visible(guards.filter(Boolean).join(' · '))}</span>
        {(red || unchecked.length > 0) && (
          <Button small acts icon={RotateCw} busy={recheck.isPending} onClick={() => recheck.mutate({ project, ref })}>
            {red ? 'Check again' : 'Check now'}
          </Button>
        )}
      </div>
      {checks.map((check) => (
        <CheckLine key={check.name} check={check} />
      ))}
    </li>
  )
}

export function Branches({ branches }: { branches: readonly BranchHealth[] }): ReactNode {
  const guarded = branches.filter(
    (one) => one.review || one.gates.length + one.checks.length + one.unchecked.length > 0,
  )
  const bare = branches.length - guarded.length
  if (guarded.length === 0)
    return (
      <p className="faint prose">
        No branch has checks or needs review. To keep broken work out, put{' '}
        <code>{'checks: [{ name: test, command: [npm, test], gate: true }]'}</code> in swarmdeck.yaml, and trust it.
      </p>
    )
  return (
    <ul className="card" aria-label="Branches">
      {guarded.map((branch) => (
        <Branch key={`${branch.ref} ${branch.project}`} branch={branch} />
      ))}
      {bare > 0 && <li className="queue-row faint">{plural(bare, 'other project')} without checks or review</li>}
    </ul>
  )
}
