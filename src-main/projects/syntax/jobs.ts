import { changedScopes } from './changed-scopes'
import { readNames } from './names/read-names'
import { mergeStructurally } from './merge/structural-merge'

const jobs = {
  names: readNames,
  changedScopes,
  merge: mergeStructurally,
}

export type JobName = keyof typeof jobs
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>

export interface Job<Name extends JobName> {
  name: Name
  input: JobInput<Name>
}

const byName: { [Name in JobName]: (input: JobInput<Name>) => Promise<JobOutput<Name>> } = jobs

/** A job is a function from plain data to plain data. Outside the thread, import only types from this file. */
export function runJob<Name extends JobName>({ name, input }: Job<Name>): Promise<JobOutput<Name>> {
  return byName[name](input)
}
