import { commandLine } from '@shared/command-line'
import type { InterruptedBatch } from '@shared/repos'
import { TriangleAlert, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { ItemLink } from '../../entities/item-link'
import { CodeBlock } from '../../ui/code'
import { Confirm, openDialog } from '../../ui/dialog'
import { plural, visible } from '../../ui/format'
import { Bar } from '../../ui/states'
import { toast } from '../../ui/toast'

function describeFailed(failed: InterruptedBatch['failed']): string {
  return failed.map(({ project, error }) => `${project}: ${error}`).join('\n')
}

async function rollBack({ call }: InterruptedBatch): Promise<void> {
  const { restored, failed } = await askHost('batches.rollBack', { call })
  if (failed.length > 0) throw new Error(describeFailed(failed))
  toast(`${plural(restored.length, 'project was', 'projects were')} put back.`, {
    detail: 'The "rollback" call in Calls says where the changes are kept.',
  })
}

function BatchBar({ batch }: { batch: InterruptedBatch }): ReactNode {
  const projects = visible(batch.projects.join(', '))
  const link = <ItemLink kind="call" id={batch.call} text={`${batch.agent}'s command`} />
  const rollBackDialog = (
    <Confirm
      title="Roll the batch back?"
      description={`This takes the batch's changes out of ${projects} and keeps them: files in a stash, commits by id. A project in which that would undo later work is left as it is.`}
      action="Roll back"
      onConfirm={() => rollBack(batch)}
    >
      <CodeBlock text={commandLine(batch.command)} />
      {batch.failed.length > 0 && <CodeBlock text={describeFailed(batch.failed)} />}
    </Confirm>
  )
  const keepDialog = (
    <Confirm
      title="Keep what the batch did?"
      description={`This leaves ${projects} untouched, and the rollback is not offered again.`}
      action="Keep"
      onConfirm={() => askHost('batches.keep', { call: batch.call })}
    />
  )
  const actions = [
    { title: 'Roll back…', icon: Undo2, acts: true, run: () => openDialog(rollBackDialog) },
    { title: 'Keep as is…', acts: true, run: () => openDialog(keepDialog) },
  ]
  return (
    <Bar tone="warn" icon={TriangleAlert} actions={actions}>
      {batch.failed.length > 0 ? (
        <>
          <strong>An atomic batch could not be rolled back.</strong> What {link} changed is still in {projects}.
        </>
      ) : (
        <>
          <strong>An atomic batch was cut short.</strong> The host ended while {link} had reached{' '}
          {plural(batch.projects.length, 'project')}.
        </>
      )}
    </Bar>
  )
}

/** Offers the newest first: batches that met in a project are undone in reverse. */
export function InterruptedBatchBar(): ReactNode {
  const batch = useHostQuery('batches.interrupted', {}).data?.at(-1)
  return batch && <BatchBar key={batch.call} batch={batch} />
}
