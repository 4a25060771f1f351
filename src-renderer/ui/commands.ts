import type { LucideIcon } from 'lucide-react'
import { useId, useLayoutEffect } from 'react'
import { useConnection } from '../api/connection'
import { strokeOf } from './keys'
import './stray-keys'

export interface Command {
  /** Only for a command that a native menu runs. */
  id?: string
  title: string
  icon?: LucideIcon
  /** See keys.ts. */
  keys?: string
  /** Default true. */
  enabled?: boolean
  /** As on a Button. */
  acts?: boolean
  run: () => void
}

export interface CommandGroup {
  name: string
  commands: readonly Command[]
}

const sources = new Map<string, CommandGroup>()

/** Puts commands in the palette and the keys help, and binds their keys, for as long as the component is mounted. */
export function useCommands(name: string, commands: readonly Command[]): void {
  const id = useId()
  useLayoutEffect(() => void sources.set(id, { name, commands }))
  useLayoutEffect(() => () => void sources.delete(id), [id])
}

/** The groups that belong to the whole window. They are listed after the view's, and their keys give way to its keys. */
export const APP_GROUPS = { views: 'Go to', swarm: 'Swarm', window: 'Window' }

export function commandGroups(): CommandGroup[] {
  const groups = new Map<string, Command[]>()
  for (const { name, commands } of sources.values()) groups.set(name, [...(groups.get(name) ?? []), ...commands])
  const rank = (name: string): number => Object.values(APP_GROUPS).indexOf(name)
  return [...groups].map(([name, commands]) => ({ name, commands })).sort((a, b) => rank(a.name) - rank(b.name))
}

export function isAvailable({ enabled = true, acts }: Command): boolean {
  const { status, readOnly } = useConnection.getState()
  return enabled && (!acts || (status === 'connected' && !readOnly))
}

function available(): Command[] {
  return commandGroups().flatMap((group) => group.commands.filter(isAvailable))
}

export function runCommand(id: string): void {
  available()
    .find((command) => command.id === id)
    ?.run()
}

const SEQUENCE_MS = 1500
let begun: { stroke: string; at: number } | undefined

export function runKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || ['Shift', 'Control', 'Alt', 'Meta'].includes(event.key)) return
  const stroke = strokeOf(event)
  const within = (selector: string): boolean =>
    event.target instanceof Element && event.target.closest(selector) !== null
  // An open dialog has the keys, also when its focus has gone with a button that became disabled.
  if (within('[role=dialog], [role=menu]') || document.querySelector('[role=dialog]')) return
  if (within('input, textarea, select') && !stroke.startsWith('mod+')) return
  if (within('button') && (stroke === 'enter' || stroke === 'space')) return

  const keys = begun && event.timeStamp - begun.at < SEQUENCE_MS ? `${begun.stroke} ${stroke}` : stroke
  const commands = available()
  const command = commands.find((candidate) => candidate.keys === keys)
  const begins = commands.some((candidate) => candidate.keys?.startsWith(`${keys} `))
  begun = begins ? { stroke: keys, at: event.timeStamp } : undefined
  if (command || begins) event.preventDefault()
  if (!event.repeat || !command?.acts) command?.run()
}
