import type { LauncherView } from '@shared/launches'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { Select } from '../../ui/fields'

/** The launcher named `wanted`, or else the first that can be started. */
export function useLauncher(wanted: string | undefined): { launchers: LauncherView[]; launcher?: LauncherView } {
  const launchers = useHostQuery('launchers.list', {}).data ?? []
  const named = launchers.find(({ name }) => name === wanted)
  return { launchers, launcher: named ?? launchers.find(({ problem }) => !problem) ?? launchers[0] }
}

export function LauncherField(props: { wanted: string | undefined; onChange: (name: string) => void }): ReactNode {
  const { launchers, launcher } = useLauncher(props.wanted)
  const problem = launcher?.problem
  return (
    <Select
      label="Launcher"
      value={launcher?.name ?? ''}
      options={launchers.map((one) => ({
        value: one.name,
        label: one.problem ? `${one.title} (not found)` : one.title,
      }))}
      error={problem && `${problem.message} ${problem.hint ?? ''}`}
      onChange={props.onChange}
    />
  )
}
