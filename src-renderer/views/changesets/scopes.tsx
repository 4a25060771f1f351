import type { ReactNode } from 'react'
import { create } from 'zustand'
import { showView } from '../../entities/navigation'
import { Segmented } from '../../ui/fields'

const SCOPES = { all: 'All', open: 'Open', landed: 'Landed', queue: 'Queue and checks' }
export type Scope = Exclude<keyof typeof SCOPES, 'queue'>

export const useScope = create<Scope>(() => 'all')

export function Scopes({ value }: { value: keyof typeof SCOPES }): ReactNode {
  const choose = (scope: keyof typeof SCOPES): void => {
    if (scope !== 'queue') useScope.setState(scope, true)
    showView(scope === 'queue' ? 'queue' : 'changesets')
  }
  return <Segmented label="Which changesets" value={value} options={SCOPES} onChange={choose} />
}
