import { rankOf } from '@shared/notices'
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
})
export type Shown = z.output<typeof shownSchema>
export type Seen = ReadonlyMap<string, Shown>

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

/** A notice is sent once, and again only when its level rises or it would stop a file that it did not stop before. */
export function isNews(seen: Seen, overlap: Overlap): boolean {
  const risen = rankOfOverlap(overlap) > (seen.get(overlap.subject)?.rank ?? 0)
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
  return { rank: Math.max(rank, before?.rank ?? 0), regions, upTo }
}
