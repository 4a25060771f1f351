import type { Attention } from '@shared/attention'
import { type ReactNode, use } from 'react'
import { useLaunches } from '../../entities/launch/launch-state'
import { TerminalPane } from '../../entities/terminal/terminal-pane'
import { Button } from '../../ui/button'
import { CloseDialog, Dialog } from '../../ui/dialog'
import { visible } from '../../ui/format'

/** A question in a terminal is answered in that terminal, where the operator sees what the keys do. */
export function TerminalDialog({ item }: { item: Attention }): ReactNode {
  const launch = useLaunches({ fresh: true }).data?.launches.find((each) => each.launch === item.launch)
  return (
    <Dialog wide title={visible(item.title)} footer={<Button onClick={use(CloseDialog)}>Done</Button>}>
      <div className="card answer-terminal">{launch && <TerminalPane focused said="" launch={launch} />}</div>
    </Dialog>
  )
}
