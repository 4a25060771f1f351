import type { ChangesetView } from '@shared/changesets'
import type { ReactNode } from 'react'
import { Named } from '../../ui/agent-name'
import { visible } from '../../ui/format'
import { Scroll } from '../../ui/layout'
import { branchOf } from './open-changesets'
import './resolver/resolver.css'

function Addition({ by, text }: { by: string; text: string }): ReactNode {
  return (
    <div className="hunk-side" data-kept={text !== ''}>
      <span className="soft">
        <Named text={by} />
      </span>
      {text ? <pre>{visible(text)}</pre> : <p className="faint">Nothing here</p>}
    </div>
  )
}

/** What each side added at the places that the structural merge joined. */
export function Joins({ changeset }: { changeset: ChangesetView }): ReactNode {
  const branch = visible(branchOf(changeset))
  const joins = changeset.joined?.flatMap(({ path, joins: own }) => own.map((join) => ({ path, ...join }))) ?? []
  return (
    <Scroll label="Joined">
      <p className="soft prose">
        Git could not merge these places. Both sides only added things there whose order does not matter, so both were
        kept.
      </p>
      <div className="stack">
        {joins.map(({ path, line, ours, theirs }) => {
          const label = `${visible(path)} · line ${line}`
          return (
            <div key={JSON.stringify([label, ours, theirs])} className="card hunk" role="group" aria-label={label}>
              <div className="row hunk-head">
                <span className="mono grow truncate">{label}</span>
              </div>
              <div className="hunk-sides">
                <Addition by={`Already on ${branch}`} text={ours} />
                <Addition by={`Added by ${changeset.agent}`} text={theirs} />
              </div>
            </div>
          )
        })}
      </div>
    </Scroll>
  )
}
