import { type CallDetails, isLive } from '@shared/calls'
import { Repeat2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { CancelButton, isCancellable, stateOf, useCallsView } from '../../entities/call/call-state'
import { StatusBadge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { CodeBlock, JsonView } from '../../ui/code'
import { useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { visible } from '../../ui/format'
import { Details, Scroll, Section, Tabs } from '../../ui/layout'
import { ErrorState, Loading } from '../../ui/states'
import { CallSummary } from './call-summary'
import { FrameText, frameTitle } from './frame'
import { ReplayDialog, ReplayDifference } from './replay'

function Result({ call }: { call: CallDetails }): ReactNode {
  if (!call.result && call.text === undefined)
    return (
      <p className="faint">{isLive(call.status) ? 'It has not answered yet.' : 'The journal has no result of it.'}</p>
    )
  return (
    <>
      {call.result && (
        <Section title="Structured content">
          <JsonView value={call.result} />
        </Section>
      )}
      {call.text !== undefined && (
        <Section title="Text">
          <CodeBlock text={call.text} />
        </Section>
      )}
    </>
  )
}

function Frames({ call }: { call: CallDetails }): ReactNode {
  if (call.frames.length === 0) return <p className="faint">No client sent this call, so it has no frames.</p>
  return call.frames.map((frame) => (
    <Section key={frame.seq} title={frameTitle(frame)}>
      <FrameText frame={frame} />
    </Section>
  ))
}

function CallTabs({ call }: { call: CallDetails }): ReactNode {
  const chosen = useCallsView((state) => state.tab)
  const difference = call.replay_of && <ReplayDifference call={call} original={call.replay_of} />
  const tabs = [
    { id: 'summary', title: 'Summary', content: <CallSummary call={call} /> },
    { id: 'result', title: 'Result', content: <Result call={call} /> },
    { id: 'difference', title: 'Difference', content: difference },
    { id: 'frames', title: 'Frames', count: call.frames.length, content: <Frames call={call} /> },
  ] as const
  return (
    <Tabs
      label="Parts of the call"
      value={chosen}
      onChange={(tab) => useCallsView.setState({ tab })}
      tabs={tabs
        .filter(({ content }) => content)
        .map((tab) => ({ ...tab, content: <Scroll label={tab.title}>{tab.content}</Scroll> }))}
    />
  )
}

export function CallPane(props: { call?: CallDetails; error?: Error; onClose: () => void }): ReactNode {
  const { call, error, onClose } = props
  const tool = useHostQuery('tools.list', {}).data?.find(({ name }) => name === call?.tool)
  const replayable = tool !== undefined
  const replay = (): void => call && tool && openDialog(<ReplayDialog call={call} tool={tool} />)
  useCommands('Calls', [
    { title: 'Replay this call…', icon: Repeat2, keys: 'r', acts: true, enabled: replayable, run: replay },
  ])
  return (
    <Details
      label="Call details"
      onClose={onClose}
      title={visible(call?.tool ?? 'Call')}
      after={call && <StatusBadge status={stateOf(call)} />}
      actions={
        <>
          {call && isCancellable(call) && <CancelButton ids={[call.id]} />}
          {replayable && (
            <Button small acts icon={Repeat2} onClick={replay}>
              Replay…
            </Button>
          )}
        </>
      }
    >
      {call ? <CallTabs key={call.id} call={call} /> : error ? <ErrorState error={error} /> : <Loading />}
    </Details>
  )
}
