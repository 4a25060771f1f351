import { z } from 'zod'
import { settingsStateSchema } from '../settings'
import { command, query } from './method'

export const settingsApi = {
  /** The events `settings.changed` and `settings.trusted` say when to ask again. */
  'settings.state': query(z.object({}), settingsStateSchema),
  /** With `hash`, only if the file is still the version that the operator read. */
  'settings.trust': command(z.object({ hash: z.string().optional() }), settingsStateSchema),
}
