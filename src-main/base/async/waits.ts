/** A promise that is settled from outside. Node 20 has no `Promise.withResolvers`. */
export function deferred<T = void>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve: (value: T) => void = () => {}
  const promise = new Promise<T>((settle) => (resolve = settle))
  return { promise, resolve }
}

/** The result of `work`, or `undefined` once `ms` have passed or `signal` is aborted. The work itself goes on. */
export function within<T>(work: Promise<T>, ms: number | undefined, signal?: AbortSignal): Promise<T | undefined> {
  const late = deferred<undefined>()
  const giveUp = (): void => late.resolve(undefined)
  const timer = ms === undefined ? undefined : setTimeout(giveUp, ms)
  if (signal?.aborted) giveUp()
  signal?.addEventListener('abort', giveUp)
  return Promise.race([work, late.promise]).finally(() => {
    clearTimeout(timer)
    signal?.removeEventListener('abort', giveUp)
  })
}

/** The result of `work`, but an abort ends the wait and throws its reason. The work itself goes on. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  await within(work, undefined, signal)
  signal.throwIfAborted()
  return work
}
