import { z } from 'zod'

/** What each side added at one place of a file. `ours` is the target, and `line` is in the merged file. */
const joinSchema = z.object({ line: z.number(), ours: z.string(), theirs: z.string() })
export type Join = z.infer<typeof joinSchema>

/** A file that git could not merge, and that was merged by its structure. */
export const joinedFileSchema = z.object({ path: z.string(), joins: z.array(joinSchema) })
export type JoinedFile = z.infer<typeof joinedFileSchema>
