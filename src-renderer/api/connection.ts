import { type InputOf, type MethodName, operatorApi, type OutputOf } from '@shared/api'
import { OperatorClient } from '@shared/api/client'
import type { OpenLink } from '@shared/api/frames'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { create } from 'zustand'
import { InFlight } from './in-flight'

/** Reaches the host. `byHand` is set when the operator asked, and not a timer. */
export type Dial = (byHand: boolean) => Promise<OpenLink>

interface Connection {
  /** `refused` means that trying again cannot help. */
  status: 'connecting' | 'connected' | 'lost' | 'refused'
  client?: OperatorClient
  /** Why the last attempt failed. */
  problem?: string
  /** Once set, the window keeps showing what it last knew. */
  wasConnected: boolean
  /** The other end only answers queries, as an exported run does. */
  readOnly: boolean
}

// A host that restarts is back within a second or two; one that stays away should cost nothing.
const RETRY_MS = { first: 250, longest: 3000 }

export const useConnection = create<Connection>(() => ({ status: 'connecting', wasConnected: false, readOnly: false }))

let current: { dial: Dial; timer?: number; dialling?: boolean } | undefined

/** The real host, to come back to from a read-only run. */
let hostDial: Dial | undefined

/** Leaves the present host, if any, and keeps a link to this one for as long as the page lives. */
export function connectTo(dial: Dial, { readOnly = false } = {}): void {
  if (!readOnly) hostDial = dial
  switchTo(dial, readOnly)
}

/** Goes back from a read-only run to the host, or to the first-run screen if there was none. */
export function leaveRun(): void {
  switchTo(hostDial, false)
}

function switchTo(dial: Dial | undefined, readOnly: boolean): void {
  const { client } = useConnection.getState()
  clearTimeout(current?.timer)
  current = dial && { dial }
  client?.close()
  useConnection.setState({ status: 'connecting', wasConnected: false, readOnly }, true)
  void attempt(RETRY_MS.first, false)
}

export function reconnectNow(): void {
  if (!useConnection.getState().client) void attempt(RETRY_MS.first, true)
}

async function attempt(retryMs: number, byHand: boolean): Promise<void> {
  const target = current
  if (!target || target.dialling) return
  clearTimeout(target.timer)
  const lose = (waitMs: number, problem?: string): void => {
    if (current !== target) return
    useConnection.setState({ status: 'lost', client: undefined, problem })
    target.timer = window.setTimeout(() => void attempt(Math.min(waitMs * 2, RETRY_MS.longest), false), waitMs)
  }
  target.dialling = true
  try {
    const client = new OperatorClient(await target.dial(byHand))
    if (current !== target) return client.close()
    client.lost.listen(() => lose(RETRY_MS.first))
    useConnection.setState({ status: 'connected', client, problem: undefined, wasConnected: true })
  } catch (error) {
    if (codeOf(error) !== 'link_needed') lose(retryMs, messageOf(error))
    else if (current === target) useConnection.setState({ status: 'refused', problem: messageOf(error) })
  } finally {
    target.dialling = false
  }
}

const inFlight: { [Name in MethodName]?: InFlight<OutputOf<Name>> } = {}

/** One request, outside React. Rejects with a `Failure`. A command that is repeated before its answer acts once. */
export function askHost<Name extends MethodName>(
  method: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
): Promise<OutputOf<Name>> {
  const { client } = useConnection.getState()
  if (!client) return Promise.reject(new Failure('host_lost', 'The host does not answer.'))
  const send = (): Promise<OutputOf<Name>> => client.request(method, input, signal)
  if (operatorApi[method].kind === 'query') return send()
  const ofMethod: { [Own in Name]?: InFlight<OutputOf<Own>> } = inFlight
  return (ofMethod[method] ??= new InFlight<OutputOf<Name>>()).join(input, send)
}

/** False while the host is lost, and in a read-only run. */
export function useCanAct(): boolean {
  return useConnection((state) => state.status === 'connected' && !state.readOnly)
}
