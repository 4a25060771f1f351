import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { plural } from '../../ui/format'

/** Whom this host shares sessions with, if it does. */
export function SharingLine(): ReactNode {
  const { machine, address, others = [] } = useHostQuery('machines.state', {}).data ?? {}
  if (machine === undefined) return null
  const names = others.map((other) => `${other.machine} (${plural(other.sessions, 'session')})`).join(', ')
  return (
    <span className="truncate" title={`Through ${address}`}>
      This is {machine}, {names ? `sharing with ${names}` : 'and no other machine is at work'}
    </span>
  )
}
