import path from 'node:path'
import { z } from 'zod'
import { parseCommentedJson, readOwnSettings } from '../user-files'

export const SETTINGS = 'settings.json'

const settingsSchema = z.looseObject({
  ui: z.looseObject({}).optional(),
  hooks: z.record(z.string(), z.unknown()).optional(),
  hooksConfig: z.looseObject({ enabled: z.boolean().optional() }).optional(),
  mcp: z.looseObject({ excluded: z.array(z.string()).optional() }).optional(),
  mcpServers: z.looseObject({}).optional(),
  policyPaths: z.array(z.string()).optional(),
  security: z.looseObject({ folderTrust: z.looseObject({ enabled: z.boolean().optional() }).optional() }).optional(),
})
export type Settings = z.infer<typeof settingsSchema>

/** Reads the settings in a `.gemini` folder, of the user or of a project. */
export function settingsIn(folder: string): Settings {
  return readOwnSettings(path.join(folder, SETTINGS), (text) => settingsSchema.parse(parseCommentedJson(text))) ?? {}
}
