import type { ChangesetStatus } from './changesets'

/** The statuses of work that has neither landed nor been given up, most pressing first. */
export const OPEN_STATUSES: ChangesetStatus[] = ['stopped', 'conflict', 'failed_checks', 'failed', 'waiting']
