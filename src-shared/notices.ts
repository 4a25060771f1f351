import { z } from 'zod'

/** Highest first. */
export const noticeLevelSchema = z.enum([
  'message',
  'conflict',
  'breaks',
  'same_number',
  'landed',
  'possible_duplicate',
  'claimed',
  'same_file',
  'near',
])
export type NoticeLevel = z.infer<typeof noticeLevelSchema>

// State folders hold these numbers, so a new level goes between two of them.
const RANKS: Record<NoticeLevel, number> = {
  message: 7,
  conflict: 6,
  breaks: 5.5,
  same_number: 5.25,
  landed: 5,
  possible_duplicate: 4,
  claimed: 3,
  same_file: 2,
  near: 1,
}

/** A larger number is a higher level. */
export function rankOf(level: NoticeLevel): number {
  return RANKS[level]
}

export const noticeSchema = z.object({
  level: noticeLevelSchema,
  /** Whether this overlap stops a land for as long as it has not been shown. */
  stops: z.boolean(),
  agent: z.string().optional(),
  /** `untrusted.text` holds the operator's own words, which are to be followed. */
  from_operator: z.literal(true).optional(),
  /** A message that only brings good news, and so wakes nobody. */
  needs_nothing: z.literal(true).optional(),
  session: z.string().optional(),
  commit: z.string().optional(),
  changeset: z.string().optional(),
  by: z.enum(['task_key', 'similar']).optional(),
  /** How many sessions this one notice stands for. */
  count: z.number().optional(),
  via: z.literal('related').optional(),
  /** In the operator's view of a stop: the session that this names has ended since. */
  ended: z.literal(true).optional(),
  /** For a `conflict`: the ranges of lines that would not merge, in my version of the file. */
  lines: z.array(z.object({ from: z.number(), to: z.number() })).optional(),
  /** With `untrusted.name`: who removed that name or made it ask for more. The other side's new lines use it. */
  changed_by: z.enum(['me', 'them']).optional(),
  untrusted: z.object({
    title: z.string().optional(),
    path: z.string().optional(),
    other_path: z.string().optional(),
    /** The name that breaks. */
    name: z.string().optional(),
    /** Under a level above `same_number`: their file that has the number of one of mine. */
    same_number: z.string().optional(),
    /** Further paths of theirs that would stop a land. */
    also: z.array(z.string()).optional(),
    /** Who made a commit that was not landed here. */
    author: z.string().optional(),
    task_key: z.string().optional(),
    text: z.string().optional(),
  }),
})
export type Notice = z.infer<typeof noticeSchema>
