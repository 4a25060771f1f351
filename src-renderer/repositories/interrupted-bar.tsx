import { commandLine } from '@shared/command-line'
import type { InterruptedBatch } from '@shared/repos'
import { TriangleAlert, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../api/connection'
import { useHostQuery } from '../api/hooks'
import { ItemLink } from '../shell/item-link'
import { Bar } from '../ui/bar'
import { Button } from '../ui/button'
import { CodeBlock } from '../ui/code'
import { Confirm } from '../ui/dialog'
import { plural, visible } from '../ui/format'
import { toast } from '../ui/toast'

async function rollBack({ call }: InterruptedBatch): Promise<void> {
  const { restored, failed } = await askHost('batches.rollBack', { call })
  if (failed.length > 0) throw new Error(failed.map(({ project, error }) => `${project}: ${error}`).join('\n'))
  toast(`${plural(restored.length, 'project was', 'projects were')} put back.`, {
    detail: 'The "rollback" call in Calls says where the changes are kept.',
  })
}

function BatchBar({ batch }: { batch: InterruptedBatch }): ReactNode {
  const [asking, ask] = useState<'roll back' | 'keep'>()
  const projects = visible(batch.projects.join(', '))
  const action = (
    <>
      <Button small acts icon={Undo2} onClick={() => ask('roll back')}>
        Roll back…
      </Button>
      <Button small acts onClick={() => ask('keep')}>
        Keep as is…
      </Button>
    </>
  )
  return (
    <>
      <Bar tone="warn" icon={TriangleAlert} action={action}>
        <strong>An atomic batch was cut short.</strong> The host ended while{' '}
        <ItemLink kind="call" id={batch.call}>
          {batch.agent}'s command
        </ItemLink>{' '}
        had reached {plural(batch.projects.length, 'project')}.
      </Bar>
      {asking === 'roll back' && (
        <Confirm
          title="Roll the batch back?"
          description={`This puts ${projects} back on the branch and commit from before the batch. Whatever has changed there since, by anyone, is taken away and kept: files in a stash, commits by id.`}
          action="Roll back"
          onConfirm={() => rollBack(batch)}
          onClose={() => ask(undefined)}
        >
          <CodeBlock text={commandLine(batch.command)} />
        </Confirm>
      )}
      {asking === 'keep' && (
        <Confirm
          title="Keep what the batch did?"
          description={`This leaves ${projects} untouched, and the rollback is not offered again.`}
          action="Keep"
          onConfirm={() => askHost('batches.keep', { call: batch.call })}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  )
}

/** Offers the newest first: batches that met in a project are undone in reverse. */
export function InterruptedBatchBar(): ReactNode {
  const batch = useHostQuery('batches.interrupted', {}, { on: ['batch'] }).data?.at(-1)
  return batch && <BatchBar key={batch.call} batch={batch} />
}
