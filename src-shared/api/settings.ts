import { z } from 'zod'
import { errorSchema } from '../failure'
import { command, nothing, query } from './method'

/** `swarmdeck.yaml` as it is on disk, beside the version that applies. */
const settingsStateSchema = z.object({
  file: z.string(),
  /** Missing when there is no file. */
  text: z.string().optional(),
  /** Names the version on disk, for `settings.trust`. */
  hash: z.string(),
  /** Why the version on disk cannot be trusted. */
  error: errorSchema.optional(),
  trusted_text: z.string().optional(),
  /** What is on disk is what applies. Also true when there is no file and never was. */
  trusted: z.boolean(),
  /** No version was ever trusted, so lands wait. */
  awaits_trust: z.boolean(),
  /** What is on disk is valid, but will not do all that it seems to. */
  warning: z.string().optional(),
})
export type SettingsState = z.infer<typeof settingsStateSchema>

export const settingsApi = {
  'settings.state': query(nothing, settingsStateSchema, ['settings']),
  /** With `hash`, only if the file is still the version that the operator read. */
  'settings.trust': command(z.object({ hash: z.string().optional() }), settingsStateSchema),
}
