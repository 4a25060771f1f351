import type { LaunchView } from '@shared/launches'
import { useLaunches } from './launch-state'

/** The longest wait first. */
export function useWaitingLaunches(): LaunchView[] {
  const launches = useLaunches().data?.launches ?? []
  return launches.filter(({ state }) => state === 'waiting').toSorted((a, b) => a.at - b.at)
}
