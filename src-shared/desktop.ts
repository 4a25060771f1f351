import { z } from 'zod'
import type { ClientFrame } from './api/frames'
import { editorSchema } from './editors'
import type { ErrorInfo } from './failure'

export const themeSchema = z.enum(['system', 'light', 'dark'])
export type Theme = z.infer<typeof themeSchema>

export interface DesktopState {
  /** Missing on the first-run screen. */
  workspace?: string
  recent: string[]
  theme: Theme
  /** This page replaces one that crashed. */
  recovered: boolean
  /** Why the workspace that was asked for could not be opened. */
  error?: ErrorInfo
}

/** What a page may ask of the desktop app, on the one IPC channel. */
export const pageMessageSchema = z.discriminatedUnion('type', [
  /** Replaces the page's link to the host. The answer is `linked`, or `unlinked`. */
  z.object({ type: z.literal('link'), start: z.boolean() }),
  z.object({ type: z.literal('frame'), frame: z.custom<ClientFrame>() }),
  /** The page has taken in another `FRAMES_PER_RECEIPT` frames. */
  z.object({ type: z.literal('receipt') }),
  z.object({ type: z.literal('state') }),
  /** With no folder, the app asks for one. */
  z.object({ type: z.literal('open'), folder: z.string().optional() }),
  z.object({ type: z.literal('demo') }),
  /** This window leaves its workspace, which is about to go, for another. */
  z.object({ type: z.literal('move'), folder: z.string() }),
  z.object({ type: z.literal('forget'), folder: z.string() }),
  z.object({ type: z.literal('edit'), editor: editorSchema, folder: z.string().startsWith('/') }),
  /** Opens a port of this machine in the user's browser. */
  z.object({ type: z.literal('browse'), port: z.number().int().min(1).max(65_535) }),
  z.object({ type: z.literal('theme'), theme: themeSchema }),
])
export type PageMessage = z.infer<typeof pageMessageSchema>

/** What a notification leads to. */
export interface Revealed {
  kind: 'changeset' | 'permission' | 'attention'
  id: string
}

export type DesktopMessage =
  | { type: 'linked' }
  | { type: 'unlinked'; error?: ErrorInfo }
  /** As text, because the bridge into the page copies objects field by field, far more slowly than JSON is parsed. */
  | { type: 'frame'; json: string }
  | { type: 'state'; state: DesktopState }
  /** A native menu item was chosen. */
  | { type: 'command'; id: string }
  /** A notification was clicked. */
  | { type: 'reveal'; item: Revealed }

/** IPC has no back pressure of its own, so receipts tell the host when a page falls behind. */
export const FRAMES_PER_RECEIPT = 50

/** All that the preload gives a page. */
export interface DesktopBridge {
  send(message: PageMessage): void
  listen(listener: (message: DesktopMessage) => void): () => void
}
