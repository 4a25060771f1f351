import type { Patch } from '@shared/api/swarm'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { LineHooks } from './diff-lines'
import { DiffView } from './diff-view'
import { ErrorNote, Loading } from './states'

interface PatchViewProps extends LineHooks {
  query: UseQueryResult<Patch>
  /** What no changes mean here. */
  empty: string
  layout?: 'unified'
}

/** A diff that the host was asked for. */
export function PatchView({ query: { data, error }, empty, ...rest }: PatchViewProps): ReactNode {
  if (!data) return error ? <ErrorNote error={error} /> : <Loading />
  return data.diff === '' ? <p className="faint">{empty}</p> : <DiffView {...data} {...rest} />
}
