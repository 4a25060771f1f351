import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { themeSchema } from '@shared/desktop'
import { stateHome } from '../../base/workspace/state-folder'

const MOST_RECENT = 8

const placeSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximized: z.boolean(),
})
export type Place = z.infer<typeof placeSchema>

const preferencesSchema = z.object({
  recent: z.array(z.string()).catch([]),
  theme: themeSchema.catch('system'),
  place: placeSchema.optional().catch(undefined),
})
type Preferences = z.infer<typeof preferencesSchema>

export function desktopDir(): string {
  return path.join(stateHome(), 'desktop')
}

const file = (): string => path.join(desktopDir(), 'preferences.json')

/** Read anew each time, because the app of every workspace shares the file. What is damaged falls back to its default. */
export function readPreferences(): Preferences {
  try {
    return preferencesSchema.parse(JSON.parse(fs.readFileSync(file(), 'utf8')))
  } catch {
    return preferencesSchema.parse({})
  }
}

export function savePreferences(changes: Partial<Preferences>): void {
  const draft = `${file()}.${process.pid}`
  try {
    fs.writeFileSync(draft, JSON.stringify({ ...readPreferences(), ...changes }), { mode: 0o600 })
    fs.renameSync(draft, file())
  } catch (error) {
    // A full disk should not keep a workspace from opening, or the app from quitting.
    console.error('The preferences could not be saved.', error)
  }
}

const recentBut = (root: string): string[] => readPreferences().recent.filter((other) => other !== root)

export function rememberWorkspace(root: string): void {
  savePreferences({ recent: [root, ...recentBut(root)].slice(0, MOST_RECENT) })
}

export function forgetWorkspace(root: string): void {
  savePreferences({ recent: recentBut(root) })
}
