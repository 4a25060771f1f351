import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { readOwnSettings } from '../user-files'

const settingsSchema = z.object({
  sandbox_mode: z.string().optional(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).default({}),
  mcp_servers: z.record(z.string(), z.object({ tools: z.record(z.string(), z.unknown()).optional() })).default({}),
  hooks: z.record(z.string(), z.unknown()).default({}),
})
/** What matters to us in Codex's `config.toml` or in a profile. */
export type CodexSettings = z.infer<typeof settingsSchema>

/** Spelt as Codex spells it, since its trust in a hook names the hook's file. */
export function inCodexHome(name: string): string {
  const chosen = process.env.CODEX_HOME
  if (!chosen) return path.join(os.homedir(), '.codex', name)
  return path.resolve(fs.existsSync(chosen) ? fs.realpathSync(chosen) : chosen, name)
}

export function readSettings(file: string): CodexSettings {
  return readOwnSettings(file, (text) => settingsSchema.parse(parse(text))) ?? settingsSchema.parse({})
}
