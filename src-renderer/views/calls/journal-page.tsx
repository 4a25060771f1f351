import { ChevronsDown, Radio } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCallsView } from '../../entities/call/call-state'
import { PauseView } from '../../ui/actions'
import { Button, Tooltip } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { Switch } from '../../ui/fields'
import { Page } from '../../ui/layout'
import { ErrorState, Loading } from '../../ui/states'
import type { Journal } from './use-journal'

interface JournalPageProps<Row> {
  journal: Journal<Row>
  toolbar: ReactNode
  footer: ReactNode
  children: (rows: readonly Row[]) => ReactNode
}

const PACE_NOTES = {
  following: '',
  reading: 'Not following new rows',
  paused: 'The view is paused. Agents go on, and the journal keeps everything.',
}

/** What the calls and the raw traffic share: pausing, following the tail, and the switch between the two. */
export function JournalPage<Row>({ journal, toolbar, footer, children }: JournalPageProps<Row>): ReactNode {
  const { window, error, pace, setPace } = journal
  const rawTraffic = useCallsView((state) => state.rawTraffic)
  const paused = pace === 'paused'
  const follow = {
    title: 'Follow the newest',
    icon: ChevronsDown,
    keys: 'f',
    run: () => setPace(pace === 'following' ? 'reading' : 'following'),
  }
  const switchTraffic = (): void => useCallsView.setState({ rawTraffic: !rawTraffic })
  useCommands('Calls', [
    follow,
    { title: rawTraffic ? 'Show the calls' : 'Show the raw traffic', icon: Radio, keys: 't', run: switchTraffic },
  ])
  const failed = error !== undefined && <ErrorState error={error} retry={() => setPace('following')} />
  return (
    <Page
      title="Calls"
      toolbar={
        <>
          {toolbar}
          <span className="grow" />
          <Switch label="Raw traffic" checked={rawTraffic} onChange={switchTraffic} />
          <span className="calls-divide" />
          <PauseView view="Calls" paused={paused} toggle={() => setPace(paused ? 'following' : 'paused')} />
          <Tooltip text={follow.title} keys={follow.keys}>
            <Button variant="ghost" icon={follow.icon} aria-pressed={pace === 'following'} onClick={follow.run}>
              Follow
            </Button>
          </Tooltip>
        </>
      }
      footer={
        <>
          {footer}
          <span className="grow" />
          <span className="toned truncate" data-tone={paused ? 'warn' : 'neutral'}>
            {PACE_NOTES[pace]}
          </span>
        </>
      }
    >
      {failed || (window ? children(window.rows) : <Loading />)}
    </Page>
  )
}
