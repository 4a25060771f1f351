import { z } from 'zod'
import { automationFieldsSchema, automationViewSchema, runDetailsSchema, runSchema, timingSchema } from '../automations'
import { command, nothing, query } from './method'

const automationId = z.object({ automationId: z.string() })

export const automationsApi = {
  /** Oldest first. While `enabled` is false, none runs and none can be made or changed. */
  'automations.list': query(nothing, z.object({ enabled: z.boolean(), automations: z.array(automationViewSchema) }), [
    'automation',
    'settings',
  ]),
  /** A schedule in words, and when it would first run. */
  'automations.preview': query(timingSchema, z.object({ schedule: z.string(), next_at: z.number().optional() })),
  /** The host's time zone, in which schedules are read. */
  'automations.zone': query(nothing, z.object({ zone: z.string() })),
  'automations.create': command(automationFieldsSchema, automationViewSchema),
  'automations.update': command(automationFieldsSchema.partial().extend(automationId.shape), automationViewSchema),
  'automations.pause': command(automationId, z.object({ paused: z.boolean() })),
  'automations.resume': command(automationId, automationViewSchema),
  /** Stops its run, if it has one. */
  'automations.delete': command(automationId, z.object({ deleted: z.boolean() })),
  /** With `wait`, returns when the run has ended. It also starts while everything is paused, except with `unless_paused`. */
  'automations.run': command(
    automationId.extend({ wait: z.boolean().default(false), unless_paused: z.boolean().optional() }),
    runDetailsSchema,
  ),
  /** Newest first. */
  'automations.runs': query(automationId, z.array(runSchema), ['automation', 'task']),
  'automations.output': query(z.object({ run: z.string() }), z.object({ output: z.string() })),
}
