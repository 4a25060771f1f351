import { type Notice, type NoticeLevel, rankOf } from '@shared/notices'
import type { BranchCommit } from '../../base/git/log'

/** More sessions than this on one path become one notice. */
export const CROWD = 50
// Enough to recognise the work; `overlaps` and `diff` give the rest.
const MAX_FURTHER_PATHS = 10

/** Files of mine: `a/b` is that file, `a/b/` is it and all below it, and `/` is every file. */
export type Region = string
export const EVERY_FILE: Region = '/'

/** One ground for an overlap. */
export interface Reason {
  level: NoticeLevel
  path?: string
  otherPath?: string
  /** The files whose land this would stop. */
  stops?: Region
  /** When the other side came to `otherPath`, or for a crowd, when its newest member did. */
  since?: number
  lines?: Notice['lines']
  name?: string
  changedBy?: Notice['changed_by']
}

/** Changes in a file of mine and one of theirs that would merge, and yet break each other. */
export interface Clash extends Pick<Reason, 'name' | 'changedBy'> {
  level: 'breaks' | 'same_number'
  path: string
  otherPath: string
  other: { session: string } | BranchCommit
}

/** All that one other session, commit or crowd has in common with mine. */
export interface Overlap {
  /** Names the other side in what a session has seen. */
  subject: string
  about: Omit<Notice, 'level' | 'stops'>
  reasons: Reason[]
}

export function crowdAt(path: string): string {
  return `crowd at ${path}`
}

export function crowdWithin(path: string): string {
  return `crowd within ${path}`
}

export function rankOfOverlap(overlap: Overlap): number {
  return overlap.reasons.reduce((highest, reason) => Math.max(highest, rankOf(reason.level)), 0)
}

export function canStop(overlap: Overlap): boolean {
  return overlap.reasons.some((reason) => reason.stops !== undefined)
}

/** Highest level first, and within a level those that stop. */
export function byUrgency(a: Overlap, b: Overlap): number {
  return rankOfOverlap(b) - rankOfOverlap(a) || Number(canStop(b)) - Number(canStop(a))
}

/** The notice at the overlap's highest level. Among equal reasons, a reason that `isNews` comes first. */
export function noticeOf(overlap: Overlap, isNews: (reason: Reason) => boolean = () => false): Notice {
  const ordered = overlap.reasons
    .map((reason) => ({ reason, weight: Number(isNews(reason)) * 2 + Number(reason.stops !== undefined) }))
    .toSorted((a, b) => rankOf(b.reason.level) - rankOf(a.reason.level) || b.weight - a.weight)
    .map(({ reason }) => reason)
  const { level = 'near', lines } = ordered[0] ?? {}
  // A higher level hides no shared path, broken name or taken number.
  const { path, otherPath } =
    ordered.find((reason, at) => reason.path !== undefined && (at === 0 || reason.level !== 'near')) ?? {}
  const broken = ordered.find(({ name }) => name !== undefined)
  const numbered = level === 'same_number' ? undefined : ordered.find((reason) => reason.level === 'same_number')
  const further = new Set(ordered.flatMap((reason) => (reason.stops && reason.otherPath ? [reason.otherPath] : [])))
  if (otherPath !== undefined) further.delete(otherPath)
  const { untrusted, ...about } = overlap.about
  return {
    level,
    stops: canStop(overlap),
    ...about,
    ...(lines && { lines }),
    ...(broken && { changed_by: broken.changedBy }),
    untrusted: {
      ...untrusted,
      ...(broken && { name: broken.name }),
      ...(numbered && { same_number: numbered.otherPath }),
      ...(path !== undefined && { path, other_path: otherPath }),
      ...(further.size > 0 && { also: [...further].slice(0, MAX_FURTHER_PATHS) }),
    },
  }
}
