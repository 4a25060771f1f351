import type { TrafficFrame } from '@shared/calls'
import { ArrowDownLeft, ArrowUpRight, Radio } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery, useHostTopic } from '../../api/hooks'
import { useCallsView } from '../../entities/call/call-state'
import { reveal } from '../../entities/navigation'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { Badge } from '../../ui/badge'
import { Select } from '../../ui/fields'
import { formatBytes, formatMoment, plural, visible } from '../../ui/format'
import { Details, Facts, Scroll, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { frameClock, FrameText } from './frame'
import { JournalPage } from './journal-page'
import { useJournal } from './use-journal'

const PREVIEW_LENGTH = 300
const HEADER = (
  <>
    <span>At</span>
    <span>Agent</span>
    <span>Method</span>
    <span className="calls-message">Message</span>
    <span className="number">Size</span>
  </>
)

function FrameCells({ frame }: { frame: TrafficFrame }): ReactNode {
  const [Way, way] = frame.direction === 'in' ? [ArrowDownLeft, 'Received'] : [ArrowUpRight, 'Sent']
  return (
    <>
      <span className="mono faint">{frameClock(frame)}</span>
      <span className="truncate">
        <Named text={frame.agent} />
      </span>
      <span className="row">
        <Way className="faint" role="img" aria-label={way} />
        {frame.refused && <Badge tone="danger">Refused {frame.refused}</Badge>}
        <span className="mono truncate">{visible(frame.method ?? '')}</span>
      </span>
      <span className="calls-message mono faint truncate">{visible(frame.text.slice(0, PREVIEW_LENGTH))}</span>
      <span className="number faint">{formatBytes(frame.bytes)}</span>
    </>
  )
}

function showCall(id: string): void {
  useCallsView.setState({ rawTraffic: false })
  reveal('call', id)
}

function FramePane({ frame, onClose }: { frame: TrafficFrame; onClose: () => void }): ReactNode {
  const { call } = frame
  const actions = call && <ActionButtons small actions={[{ title: 'Show its call', run: () => showCall(call) }]} />
  return (
    <Details label="Frame details" title={visible(frame.method ?? 'Frame')} actions={actions} onClose={onClose}>
      <Scroll label="Frame">
        <Facts
          facts={{
            [frame.direction === 'in' ? 'Received' : 'Sent']: formatMoment(frame.at),
            Refused: frame.refused && `With HTTP status ${frame.refused}`,
            Agent: frame.agent,
            Connection: frame.connection && <code>{frame.connection}</code>,
            Size: formatBytes(frame.bytes),
          }}
        />
        <FrameText key={frame.seq} frame={frame} />
      </Scroll>
    </Details>
  )
}

/** Every JSON-RPC frame, and every request that was refused before it became a frame. */
export function Traffic(): ReactNode {
  const [agent, setAgent] = useState('')
  const [selected, select] = useState<TrafficFrame>()
  const [skipped, setSkipped] = useState(0)
  const agents = useHostQuery('agents.list', {}).data ?? []
  const journal = useJournal<TrafficFrame>({
    key: agent,
    belongs: (frame) => agent === '' || frame.agent === agent,
    list: async (page, signal) =>
      (await askHost('traffic.list', { ...page, agent: agent || undefined }, signal)).frames,
  })
  useHostTopic('traffic', {}, (batch) => {
    journal.receive(batch.frames, batch.skipped > 0)
    setSkipped((count) => count + batch.skipped)
  })
  const options = [{ value: '', label: 'All agents' }, ...agents.map(({ name }) => ({ value: name, label: name }))]
  return (
    <JournalPage
      journal={journal}
      toolbar={<Select hideLabel label="Agent" value={agent} options={options} onChange={setAgent} />}
      footer={
        skipped > 0
          ? `The live feed skipped ${plural(skipped, 'frame')} under load. Scroll back to read them from the journal.`
          : 'Every JSON-RPC frame, and every refused request'
      }
    >
      {(frames) => (
        <Split
          id="traffic"
          list={
            <List
              {...journal.paging}
              label="Raw traffic"
              className="calls-traffic"
              columns="var(--columns)"
              rowHeight={30}
              header={HEADER}
              items={frames}
              keyOf={({ seq }) => String(seq)}
              selected={selected && String(selected.seq)}
              onSelect={(key) => select(frames.find(({ seq }) => String(seq) === key))}
              empty={
                <EmptyState icon={Radio} title="No traffic yet">
                  Frames show here from the moment that a client connects.
                </EmptyState>
              }
            >
              {(frame) => <FrameCells frame={frame} />}
            </List>
          }
          details={selected && <FramePane frame={selected} onClose={() => select(undefined)} />}
        />
      )}
    </JournalPage>
  )
}
