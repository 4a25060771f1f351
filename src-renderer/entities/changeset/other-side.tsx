import { type ChangesetView, otherSideOf } from '@shared/changesets'
import type { Notice } from '@shared/notices'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { Button } from '../../ui/button'
import { PatchView } from '../../ui/diff/view'
import { visible } from '../../ui/format'
import { Scroll } from '../../ui/layout'
import { NoticeLine } from '../notice/notice-line'
import { SessionDiff, SessionPaths } from '../session/work'

function CommitWork({ commit }: { commit: string }): ReactNode {
  return <PatchView query={useHostQuery('commits.diff', { commit })} empty="It changed nothing." />
}

function SessionWork({ id }: { id: string }): ReactNode {
  const session = useHostQuery('sessions.get', { session: id }).data
  return (
    <>
      {session && session.task.trim() !== session.title && (
        <p className="prose soft task-text">{visible(session.task)}</p>
      )}
      {session && <SessionPaths session={session} />}
      <SessionDiff session={id} />
    </>
  )
}

function Side({ notice, startsOpen }: { notice: Notice; startsOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  const { commit, session } = notice
  const work = commit ? <CommitWork commit={commit} /> : session && <SessionWork id={session} />
  return (
    <ul className="card">
      <NoticeLine notice={notice}>
        {work && (
          <Button
            small
            variant="ghost"
            icon={open ? ChevronDown : ChevronRight}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            Their work
          </Button>
        )}
      </NoticeLine>
      {open && work && <li className="stack other-side-work">{work}</li>}
    </ul>
  )
}

// Each open side costs the host a diff.
const OPEN_AT_FIRST = 3

export function OtherSide({ changeset }: { changeset: ChangesetView }): ReactNode {
  return (
    <Scroll label="The other side">
      {otherSideOf(changeset).map((notice, index) => (
        <Side key={index} notice={notice} startsOpen={index < OPEN_AT_FIRST} />
      ))}
    </Scroll>
  )
}
