import { z } from 'zod'

/** A full scrollback of 120 columns takes about 3 MB, in the host and again in a window that shows it. */
export const SCROLLBACK_LINES = 2000

export const MAX_SIZE = { cols: 500, rows: 200 }
export const sizeSchema = z.object({
  cols: z.number().int().min(2).max(MAX_SIZE.cols),
  rows: z.number().int().min(1).max(MAX_SIZE.rows),
})
export type Size = z.infer<typeof sizeSchema>

/** What a viewer does next, in this order: clear, resize, write. */
export const terminalFrameSchema = z.object({
  reset: z.boolean().optional(),
  size: sizeSchema.optional(),
  data: z.string(),
})
export type TerminalFrame = z.infer<typeof terminalFrameSchema>

/** What a running program is doing, why we think so, and since when. */
export const activitySchema = z.object({
  state: z.enum(['working', 'waiting', 'idle']),
  evidence: z.string(),
  at: z.number(),
})
export type Activity = z.infer<typeof activitySchema>
