import { type NoticeLevel, rankOf } from '@shared/notices'
import { foldersAbove } from '@shared/paths'
import { z } from 'zod'
import { crowdAt, crowdWithin, EVERY_FILE, type Overlap, rankOfOverlap, type Reason, type Region } from './overlap'

/** What a session has been shown of one subject. */
export const shownSchema = z.object({
  rank: z.number(),
  /** The highest rank that each region was shown at. */
  regions: z.array(z.tuple([z.string(), z.number()])).transform((pairs) => new Map(pairs)),
  /** For a crowd: when its newest member came. Later sessions have not been shown. */
  upTo: z.number().optional(),
  /** It was a duplicate by its wording, and shared no path yet. */
  onlyWords: z.boolean().optional(),
})
export type Shown = z.output<typeof shownSchema>
export type Seen = ReadonlyMap<string, Shown>

const NEVER_STOP: Record<'overlap' | 'conflict', NoticeLevel[]> = {
  overlap: ['breaks', 'same_number'],
  conflict: ['same_file', 'landed'],
}

/** Lifts the stops that the setting `stop_on` does not ask for. A duplicate's land, which names no path, always stops. */
export function applyStopOn(stopOn: keyof typeof NEVER_STOP, overlaps: readonly Overlap[]): void {
  for (const reason of overlaps.flatMap(({ reasons }) => reasons))
    if (reason.path !== undefined && NEVER_STOP[stopOn].includes(reason.level)) reason.stops = undefined
}

/** Whether an overlap is of a kind that stops a land under the other value of `stop_on`. */
export function isOnlyTold(stopOn: keyof typeof NEVER_STOP, { reasons }: Overlap): boolean {
  return reasons.some(({ level }) => NEVER_STOP[stopOn].includes(level))
}

function isOnlyWords({ about, reasons }: Overlap): boolean {
  return about.by === 'similar' && reasons.every(({ level }) => level === 'possible_duplicate' || level === 'near')
}

function covers(shown: Shown | undefined, region: Region, reason: Reason): boolean {
  if (!shown || (shown.upTo !== undefined && (reason.since ?? 0) > shown.upTo)) return false
  const path = region.replace(/\/$/, '')
  const holders = [region, EVERY_FILE, ...[path, ...foldersAbove(path)].map((folder) => `${folder}/`)]
  return holders.some((holder) => (shown.regions.get(holder) ?? 0) >= rankOf(reason.level))
}

/** The crowds that the other side may have been counted in, when it was one of many. */
function crowdsAround({ otherPath, since }: Reason): string[] {
  if (otherPath === undefined || since === undefined) return []
  return [crowdAt(otherPath), ...[otherPath, ...foldersAbove(otherPath)].map(crowdWithin)]
}

/** Whether this reason would stop a file that the session has not been shown it for. */
export function isUnseenStop(seen: Seen, overlap: Overlap, reason: Reason): boolean {
  const { stops } = reason
  if (stops === undefined) return false
  return ![overlap.subject, ...crowdsAround(reason)].some((subject) => covers(seen.get(subject), stops, reason))
}

/** The stop rule. `overlaps` are those of a changeset's files; any that comes back stops its land. */
export function unseenStops(seen: Seen, overlaps: readonly Overlap[]): Overlap[] {
  return overlaps.filter((overlap) => overlap.reasons.some((reason) => isUnseenStop(seen, overlap, reason)))
}

/**
 * A notice is sent once, and again only when its level rises or it would stop a file that it did not stop before.
 * Wording is a guess, which an agent may rightly have ignored, so the first shared path after it is news too.
 */
export function isNews(seen: Seen, overlap: Overlap): boolean {
  const shown = seen.get(overlap.subject)
  const risen = rankOfOverlap(overlap) > (shown?.rank ?? 0) || (shown?.onlyWords === true && !isOnlyWords(overlap))
  return risen || overlap.reasons.some((reason) => isUnseenStop(seen, overlap, reason))
}

export function afterShowing(before: Shown | undefined, overlap: Overlap): Shown {
  const rank = rankOfOverlap(overlap)
  const isCrowd = overlap.about.count !== undefined
  const upTo = isCrowd ? overlap.reasons.reduce((newest, { since }) => Math.max(newest, since ?? 0), 0) : undefined
  // A crowd's newcomers have been shown only for the files of this notice.
  const regions = new Map(upTo === undefined || upTo === before?.upTo ? before?.regions : undefined)
  for (const { stops } of overlap.reasons)
    if (stops !== undefined) regions.set(stops, Math.max(rank, regions.get(stops) ?? 0))
  return { rank: Math.max(rank, before?.rank ?? 0), regions, upTo, onlyWords: isOnlyWords(overlap) || undefined }
}
