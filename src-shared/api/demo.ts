import { z } from 'zod'
import { command, nothing, query, topic } from './method'

export const DEMO_SPEEDS = [0.5, 1, 2, 4] as const

/** What the window should show: a view, or one item in its view. */
const focusSchema = z.union([
  z.object({ view: z.string() }),
  z.object({ kind: z.enum(['call', 'changeset', 'check', 'overlap', 'task']), id: z.string() }),
])
export type Focus = z.infer<typeof focusSchema>

const controlsSchema = z.object({
  playing: z.boolean(),
  speed: z.literal(DEMO_SPEEDS),
  /** Whether the story waits for the presenter to press Force land. */
  by_hand: z.boolean(),
})
export type DemoControls = z.infer<typeof controlsSchema>

const demoStateSchema = controlsSchema.extend({
  /** 0 before the first. */
  step: z.number(),
  steps: z.number(),
  caption: z.string(),
  /** `cue`: the presenter is to do what `note` says. `holds`: `note` is a claim that was checked. */
  phase: z.enum(['working', 'resting', 'holds', 'cue', 'failed', 'finished']),
  note: z.string().optional(),
  focus: focusSchema.optional(),
})
export type DemoState = z.infer<typeof demoStateSchema>

/** Only the host of a demo knows these. */
export const demoApi = {
  // These two are queries so that they are not journalled: the calls on show are the story's alone.
  'demo.set': query(controlsSchema.partial(), nothing),
  'demo.step': query(nothing, nothing),
  /** Answers with where the demo begins anew. This host then ends. */
  'demo.restart': command(nothing, z.object({ root: z.string(), ui_url: z.string() })),
}

export const demoTopics = {
  /** At once, and again whenever it changes. */
  demo: topic(nothing, demoStateSchema),
}
