import { z } from 'zod'

/** The line numbers of a hunk's four markers, from 1. */
const markerNumbersSchema = z.tuple([z.number(), z.number(), z.number(), z.number()])
export type MarkerNumbers = z.infer<typeof markerNumbersSchema>

/** A conflicted file for the window's resolver. It has no `content` if it cannot be resolved hunk by hunk. */
export const mergedViewSchema = z.object({
  /** With its markers, as `read_file` shows it. */
  content: z.string().optional(),
  /** Where each hunk's markers are. The file may have lines of its own that look the same. */
  markers: z.array(markerNumbersSchema).optional(),
  /** The sides of a hunk at the very end that have no last line end, although one stands before the next marker. */
  unended: z.array(z.enum(['ours', 'theirs'])).optional(),
  /** For a file without `content`: the sides that do not have it. Missing if that is not known. */
  lacking: z.array(z.enum(['ours', 'theirs'])).optional(),
})
export type MergedView = z.infer<typeof mergedViewSchema>
