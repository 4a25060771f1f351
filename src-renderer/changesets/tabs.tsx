import type { ChangesetView } from '@shared/changesets'
import { actorName, shortCommit } from '@shared/sentences'
import type { ComponentType, ReactNode } from 'react'
import { useHostQuery } from '../api/hooks'
import { ItemLink } from '../shell/item-link'
import { CopyButton } from '../ui/copy-button'
import { formatMoment, visible } from '../ui/format'
import { Facts, Scroll, Section } from '../ui/layout'
import { PatchView } from '../ui/patch-view'
import { branchOf, otherSideOf } from './open-changesets'
import { OtherSide } from './other-side'
import { Resolver } from './resolver'

function Changes({ changeset }: { changeset: ChangesetView }): ReactNode {
  const query = useHostQuery('changesets.diff', { changeset: changeset.changeset }, { on: [changeset.changeset] })
  return (
    <Scroll label="Changes">
      <PatchView query={query} empty="It changes nothing." />
    </Scroll>
  )
}

function About({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { session, call, commits, forced } = changeset
  const facts = {
    Changeset: <span className="mono">{changeset.changeset}</span>,
    Session: session && <ItemLink kind="session" id={session} />,
    Call: call && <ItemLink kind="call" id={call} />,
    Target: visible(branchOf(changeset)) + (changeset.rebased ? ', which had moved since the base' : ''),
    Sent: formatMoment(changeset.created_at),
    Forced: forced && visible(`by ${actorName(forced.by)}${forced.reason ? `: ${forced.reason}` : ''}`),
    Commits: commits?.map(({ project, commit }) => (
      <div key={`${project} ${commit}`} className="row">
        <span className="mono">{shortCommit(commit)}</span>
        {project !== '.' && <span className="faint truncate">{visible(project)}</span>}
        <CopyButton text={commit} />
      </div>
    )),
  }
  return (
    <Scroll label="About this changeset">
      <Facts facts={facts} />
      <Section title="Message">
        <p className="prose">{visible(changeset.message)}</p>
      </Section>
    </Scroll>
  )
}

interface ChangesetTab {
  id: string
  title: string
  /** The tab is left out while this is 0. */
  count?: (changeset: ChangesetView) => number
  Content: ComponentType<{ changeset: ChangesetView }>
}

/** The details open on the first tab that a changeset has. */
export const CHANGESET_TABS: readonly ChangesetTab[] = [
  {
    id: 'conflicts',
    title: 'Conflicts',
    count: ({ status, conflicts = [] }) => (status === 'conflict' ? conflicts.length : 0),
    Content: Resolver,
  },
  { id: 'changes', title: 'Changes', Content: Changes },
  { id: 'other-side', title: 'Other side', count: (changeset) => otherSideOf(changeset).length, Content: OtherSide },
  { id: 'about', title: 'About', Content: About },
]
