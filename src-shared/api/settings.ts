import { z } from 'zod'
import { settingsStateSchema } from '../settings'
import { command, nothing, query } from './method'

export const settingsApi = {
  'settings.state': query(nothing, settingsStateSchema, ['settings']),
  /** With `hash`, only if the file is still the version that the operator read. */
  'settings.trust': command(z.object({ hash: z.string().optional() }), settingsStateSchema),
}
