import { type CallRow, isLive } from '@shared/calls'

/** A land that was stopped is an `ok` call, but "stopped" is what the operator wants to read. */
export function stateOf({ status, outcome }: CallRow): string {
  return isLive(status) || status === 'cancelled' ? status : (outcome ?? status)
}
