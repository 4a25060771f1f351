import { type ChangesetView, otherSideOf } from '@shared/changesets'
import { lastReviewedRound } from '@shared/reviews'
import { actorName, shortCommit } from '@shared/sentences'
import type { ComponentType, ReactNode } from 'react'
import { CopyButton } from '../../ui/copy-button'
import { formatMoment, visible } from '../../ui/format'
import { Facts, Scroll, Section } from '../../ui/layout'
import { CheckResults } from './check-results'
import { ItemLink } from '../item-link'
import { Joins } from './joins'
import { branchOf } from './open-changesets'
import { OtherSide } from './other-side'
import { Resolver } from './resolver/resolver'
import { CommentedDiff, SinceReview } from './review/commented-diff'
import { Reviews } from './review/reviews'

function Checks({ changeset: { checks = [] } }: { changeset: ChangesetView }): ReactNode {
  return (
    <Scroll label="Checks">
      <CheckResults checks={checks} />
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
  count?: (changeset: ChangesetView) => number | undefined
  Content: ComponentType<{ changeset: ChangesetView }>
}

function checksCounted({ status, checks = [] }: ChangesetView, when: ChangesetView['status']): number {
  return status === when ? checks.length : 0
}

/** The details open on the first tab that a changeset has. */
const CHANGESET_TABS: readonly ChangesetTab[] = [
  {
    id: 'conflicts',
    title: 'Conflicts',
    count: ({ status, conflicts = [] }) => (status === 'conflict' ? conflicts.length : 0),
    Content: Resolver,
  },
  { id: 'checks', title: 'Checks', count: (one) => checksCounted(one, 'failed_checks'), Content: Checks },
  { id: 'changes', title: 'Changes', Content: CommentedDiff },
  { id: 'joined', title: 'Joined', count: ({ joined = [] }) => joined.length, Content: Joins },
  {
    id: 'since',
    title: 'Since review',
    count: ({ reviews }) => (lastReviewedRound(reviews) ? undefined : 0),
    Content: SinceReview,
  },
  { id: 'passed', title: 'Checks', count: (one) => checksCounted(one, 'waiting'), Content: Checks },
  {
    id: 'review',
    title: 'Review',
    count: ({ reviews, waiting_for }) => reviews?.length ?? (waiting_for === 'review' ? undefined : 0),
    Content: Reviews,
  },
  { id: 'other-side', title: 'Other side', count: (changeset) => otherSideOf(changeset).length, Content: OtherSide },
  { id: 'about', title: 'About', Content: About },
]

export function tabsOf(changeset: ChangesetView): { id: string; title: string; count?: number; content: ReactNode }[] {
  return CHANGESET_TABS.map(({ id, title, count, Content }) => ({
    id,
    title,
    count: count?.(changeset),
    content: <Content key={changeset.changeset} changeset={changeset} />,
  })).filter(({ count }) => count !== 0)
}
