import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import type { Client } from './client'
import type { Launcher } from './launcher'
import type { AgentEvent, Answer } from './vocabulary'

/** `json` goes to a command hook's stdout. `complaint` goes to its stderr, and it exits with status 2. */
export type Reply = { json: JsonObject } | { complaint: string }

/** One request from a program's hook. */
export interface Hook {
  /** In order. The host answers the last. */
  events: AgentEvent[]
  /** The id by which the program can resume this conversation. */
  conversation?: string
  /** Puts an answer into the program's own terms. With no answer, the hook gets an empty body. */
  reply?(answer: Answer): Reply
}

/** Follows one run of a program, and may remember things between its hooks. */
export interface Listener {
  /** `channel` tells hooks with the same payload apart. A throw becomes a note, and the agent goes on. */
  read(payload: JsonObject, channel: string | undefined): Hook | Promise<Hook>
  /** Asked about twice a second for what no hook reports. `screen` is empty outside Swarmdeck's own terminals. */
  poll?(screen: readonly string[]): AgentEvent[] | Promise<AgentEvent[]>
}

/** How an idle program is given a text. Where `hook` or `command` fails, the host pastes, and leaves a note. */
export type Waking =
  /** The program keeps a hook waiting with `awaits_wake`. */
  | { by: 'hook' }
  /** The program is run once more, with these arguments and the launch's environment, to queue the text. */
  | { by: 'command'; args(conversation: string, text: string): string[] }
  | { by: 'paste' }

/** All that Swarmdeck knows of one agent program. */
export interface Adapter extends Client, Launcher {
  /**
   * Without this, the program is known by its screen. With `earlier`, the listener reports that and what is used from
   * now on, whatever a resumed conversation already holds.
   */
  listen?(earlier: Usage | undefined): Listener
  waking: Waking
  /** The question of an open dialog, for dialogs that terminals/question.ts does not recognise. */
  dialogOn?(screen: readonly string[]): string | undefined
  /** Its input box shows, so no dialog is open, even if the conversation above looks like one. */
  takesText?(screen: readonly string[]): boolean
  /** The lines of its input box, for a program that may take the Enter after a paste for a new line. */
  inputOn?(screen: readonly string[]): readonly string[]
}
