import type { ForgeCheck, ForgeComment, MergeMethod, PullRequestLink } from '@shared/pull-requests'

export interface ForgePull extends PullRequestLink {
  /** The commit that the forge has as its head. */
  head: string
  /** The branch that it is to be merged into. */
  base: string
  body: string
}

export interface Proposal {
  branch: string
  base: string
  title: string
  body: string
}

export interface ForgeIssue {
  url: string
  title: string
  body: string
  isOpen: boolean
  isPullRequest: boolean
}

/** One repository on a forge. Every method rejects with a `Failure` that says what to do. */
export interface Forge {
  /** Answers with the branch's open pull request instead, if it has one already. */
  open(proposal: Proposal): Promise<ForgePull>
  read(number: number): Promise<ForgePull>
  edit(number: number, change: Partial<Pick<Proposal, 'base' | 'body'>>): Promise<ForgePull>
  checks(commit: string): Promise<ForgeCheck[]>
  comments(number: number): Promise<ForgeComment[]>
  /** The forge refuses this if the pull request has another head by now. */
  merge(number: number, method: MergeMethod, head: string): Promise<void>
  issue(number: number): Promise<ForgeIssue>
}
