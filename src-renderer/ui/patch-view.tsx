import type { Patch } from '@shared/api/swarm'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { DiffView } from './diff-view'
import { ErrorNote, Loading } from './states'

/** A diff that the host was asked for. `empty` says what no changes mean here. */
export function PatchView(props: { query: UseQueryResult<Patch>; empty: string; layout?: 'unified' }): ReactNode {
  const { data, error } = props.query
  if (!data) return error ? <ErrorNote error={error} /> : <Loading />
  return data.diff === '' ? <p className="faint">{props.empty}</p> : <DiffView {...data} layout={props.layout} />
}
