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

/** For a task or an automation, which never gets another launcher unasked: not even when its own has been removed. */
export function useLauncherName(wanted: string | undefined): string | undefined {
  const { launcher } = useLauncher(wanted)
  return wanted ?? launcher?.name
}

export function LauncherField(props: { wanted: string | undefined; onChange: (name: string) => void }): ReactNode {
  const { launchers, launcher } = useLauncher(props.wanted)
  const name = useLauncherName(props.wanted) ?? ''
  const isUntrusted = useHostQuery('settings.state', {}).data?.trusted === false
  const isRemoved = launcher !== undefined && launcher.name !== name
  const options = launchers.map((one) => ({
    value: one.name,
    label: one.problem ? `${one.title} (not found)` : one.title,
  }))
  const problem = launcher?.problem && `${launcher.problem.message} ${launcher.problem.hint ?? ''}`
  const error = isRemoved ? `There is no launcher "${name}" any more. Choose another.` : problem
  const hint = isUntrusted ? 'swarmdeck.yaml is not trusted as it is now, so launchers that it adds are missing.' : ''
  return (
    <Select
      label="Launcher"
      value={name}
      options={isRemoved ? [{ value: name, label: `${name} (removed)` }, ...options] : options}
      hint={hint}
      error={error && `${error} ${hint}`}
      onChange={props.onChange}
    />
  )
}
