import { type CallRow, isLive } from '@shared/calls'

/** A land that was stopped is an `ok` call, but "stopped" is what the operator wants to read. */
export function stateOf({ status, outcome }: CallRow): string {
  return isLive(status) || status === 'cancelled' ? status : (outcome ?? status)
}

/** The operator's own cancel is a call too, which runs until its target has ended. */
export function isCancellable({ status, tool }: CallRow): boolean {
  return isLive(status) && tool !== 'calls.cancel'
}
