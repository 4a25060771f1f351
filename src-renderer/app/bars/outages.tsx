import { DatabaseZap, KeyRound, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { reconnectNow, useConnection } from '../../api/connection'
import { desktop } from '../../api/desktop'
import { useHostQuery } from '../../api/hooks'
import { ItemLink } from '../../entities/item-link'
import { useFreshness, useSyncNow } from '../../entities/project/freshness'
import { plural, visible } from '../../ui/format'
import { Bar } from '../../ui/states'
import { RelativeTime } from '../../ui/time'

export function HostLostBar(): ReactNode {
  const lost = useConnection((state) => state.status !== 'connected')
  if (!lost) return null
  return (
    <Bar tone="danger" icon={Unplug} actions={[{ title: desktop ? 'Start the host' : 'Try now', run: reconnectNow }]}>
      <strong>The host is lost.</strong> This is what it last said. The window reconnects by itself when the host is
      back.
    </Bar>
  )
}

export function RefusedCredentialsBar(): ReactNode {
  const states = useFreshness()
  const [first, ...rest] = states.filter(({ error }) => error?.code === 'auth_failed')
  const byForge = states.find(({ forge_error }) => forge_error?.code === 'auth_failed')?.forge_error
  const sync = useSyncNow()
  if (!first && byForge) {
    return (
      <Bar tone="danger" icon={KeyRound} actions={[sync]}>
        <strong>The forge cannot be asked.</strong> No pull request is opened or followed until you mend its token and
        sync. {visible(byForge.message)}
      </Bar>
    )
  }
  if (!first) return null
  return (
    <Bar tone="danger" icon={KeyRound} actions={[sync]}>
      <strong>The remote refused your credentials.</strong> Nothing lands in{' '}
      <ItemLink
        kind="project"
        id={first.project}
        text={first.project === '.' ? 'this repository' : visible(first.project)}
      />
      {rest.length > 0 && ` and ${plural(rest.length, 'other project')}`}. Sign in or add your SSH key until git can
      push to <code>{visible(first.remote)}</code>, then sync.
    </Bar>
  )
}

export function DatabaseLostBar(): ReactNode {
  const { lost, warning, address } = useHostQuery('machines.state', {}).data ?? {}
  if (!lost && warning === undefined) return null
  if (!lost) {
    return (
      <Bar tone="warn" icon={DatabaseZap}>
        <strong>Sessions are shared with a delay.</strong> {warning}
      </Bar>
    )
  }
  if (address === undefined) {
    return (
      <Bar tone="danger" icon={DatabaseZap}>
        <strong>Sessions are not shared with other machines.</strong> {visible(lost.reason)}
      </Bar>
    )
  }
  return (
    <Bar tone="danger" icon={DatabaseZap}>
      <strong>
        The shared database was lost <RelativeTime at={lost.since} />.
      </strong>{' '}
      Other machines’ sessions are as last heard, and work here goes on. The host keeps trying{' '}
      <code>{visible(address)}</code>. <span className="soft">({visible(lost.reason)})</span>
    </Bar>
  )
}
