import { z } from 'zod'

/** Highest first. */
const NOTICE_LEVELS = ['message', 'conflict', 'landed', 'possible_duplicate', 'claimed', 'same_file', 'near'] as const
export const noticeLevelSchema = z.enum(NOTICE_LEVELS)
export type NoticeLevel = z.infer<typeof noticeLevelSchema>

/** A larger number is a higher level. */
export function rankOf(level: NoticeLevel): number {
  return NOTICE_LEVELS.length - NOTICE_LEVELS.indexOf(level)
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
  /** For a `conflict`: the ranges of lines that would not merge, in my version of the file. */
  lines: z.array(z.object({ from: z.number(), to: z.number() })).optional(),
  untrusted: z.object({
    title: z.string().optional(),
    path: z.string().optional(),
    other_path: z.string().optional(),
    /** Further paths of theirs that would stop a land. */
    also: z.array(z.string()).optional(),
    /** Who made a commit that was not landed here. */
    author: z.string().optional(),
    task_key: z.string().optional(),
    text: z.string().optional(),
  }),
})
export type Notice = z.infer<typeof noticeSchema>
