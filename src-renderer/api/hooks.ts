import { operatorApi } from '@shared/api'
import type { InputOf, MethodName, OutputOf, TopicDataOf, TopicInputOf, TopicName } from '@shared/api'
import type { Failure } from '@shared/failure'
import { hashKey, keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query'
import { useEffect, useEffectEvent, useState } from 'react'
import { askHost, useConnection } from './connection'
import { watchCalls } from './refresh'

interface QueryOptions {
  /** Keeps the answer as it is, whatever happens on the host. */
  still?: boolean
  /** For what changes with no event, such as an age. */
  everyMs?: number
  enabled?: boolean
  /** Keeps showing the last answer while a changed input is asked for. */
  keepPrevious?: boolean
}

/** The answer is asked for again whenever it is stale. The method's definition in src-shared/api/ says when that is. */
export function useHostQuery<Name extends MethodName>(
  method: Name,
  input: InputOf<Name>,
  { still = false, everyMs, enabled = true, keepPrevious = false }: QueryOptions = {},
): UseQueryResult<OutputOf<Name>> {
  const connected = useConnection((state) => state.status === 'connected')
  const cues = still ? [] : operatorApi[method].cuesFor?.(input)
  const followsCalls = enabled && cues?.includes('call')
  useEffect(() => (followsCalls ? watchCalls() : undefined), [followsCalls])
  return useQuery<OutputOf<Name>>({
    queryKey: [method, input, cues],
    queryFn: ({ signal }) => askHost(method, input, signal),
    enabled: enabled && connected,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  })
}

/** A failure is shown as a toast, unless the caller shows it (`quiet`), as a dialog does. */
export function useHostCommand<Name extends MethodName>(
  method: Name,
  { quiet = false } = {},
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  return useMutation({
    mutationFn: (input: InputOf<Name>) => askHost(method, input),
    mutationKey: [quiet ? 'quiet' : 'reported'],
  })
}

/** Subscribes for as long as `input` is given and stays equal, and again after a reconnection. */
export function useHostTopic<Name extends TopicName>(
  topic: Name,
  input: TopicInputOf<Name> | undefined,
  onData: (data: TopicDataOf<Name>) => void,
  onFailure?: (failure: Failure) => void,
): void {
  const client = useConnection((state) => state.client)
  const receive = useEffectEvent(onData)
  const fail = useEffectEvent((failure: Failure) => failure.code !== 'host_lost' && onFailure?.(failure))
  const subscribe = useEffectEvent(() => input && client?.subscribe(topic, input, receive, fail))
  const key = hashKey([topic, input])
  useEffect(() => subscribe(), [client, key])
}

/** The newest push of a topic that sends whole values. */
export function useHostValue<Name extends TopicName>(
  topic: Name,
  input: TopicInputOf<Name> | undefined,
): { data?: TopicDataOf<Name>; error?: Failure } {
  const key = hashKey([topic, input])
  const [latest, setLatest] = useState<{ key: string; data?: TopicDataOf<Name>; error?: Failure }>()
  useHostTopic(
    topic,
    input,
    (data) => setLatest({ key, data }),
    (error) => setLatest({ key, error }),
  )
  return latest?.key === key ? latest : {}
}
