import { recoveryCommand } from '@shared/repos'
import { CircleAlert, Redo2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { z } from 'zod'
import { askHost } from '../../api/connection'
import { reveal } from '../../entities/navigation'
import { Button } from '../../ui/button'
import { CodeBlock } from '../../ui/code'
import { CopyButton } from '../../ui/copy-button'
import { Confirm, openDialog } from '../../ui/dialog'
import { plural, visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'

// These go into a shell command.
const objectId = z.hex()

const reportSchema = z.object({
  restored: z.array(
    z.object({ project: z.string(), stash: objectId.nullish(), replaced_commits: z.array(objectId).default([]) }),
  ),
  failed: z.array(z.object({ project: z.string(), error: z.string() })),
})

function Recovery({ project, line }: { project: string; line: string | undefined }): ReactNode {
  if (line === undefined) return <span className="faint">Nothing had changed.</span>
  const dialog = (
    <Confirm
      title={visible(`Bring the batch’s work back to ${project}?`)}
      description="This runs in the project’s own checkout. Commits go straight onto its branch, with no gate or review."
      action="Bring it back"
      onConfirm={async () => reveal('call', (await askHost('repos.exec', { projects: [project], line })).call)}
    >
      <CodeBlock text={line} />
    </Confirm>
  )
  return (
    <span className="row">
      <Button small acts icon={Redo2} onClick={() => openDialog(dialog)}>
        Bring back…
      </Button>
      <code className="truncate" title={line}>
        {line}
      </code>
      <CopyButton text={line} label="Copy the command" />
    </span>
  )
}

/** What an atomic batch put back, and how to get back what it took away. */
export function Rollback({ report }: { report: unknown }): ReactNode {
  const rollback = reportSchema.safeParse(report).data
  if (!rollback) return null
  const kept = rollback.restored.map((one): [string, ReactNode] => [
    one.project,
    <Recovery key={one.project} project={one.project} line={recoveryCommand(one)} />,
  ])
  return (
    <Section title="Rollback">
      {rollback.failed.map(({ project, error }) => (
        <Callout key={project} tone="danger" icon={CircleAlert}>
          <strong>{project} was left as it is.</strong> {visible(error)}
        </Callout>
      ))}
      {kept.length > 0 && (
        <Callout icon={Undo2}>
          {plural(kept.length, 'project was', 'projects were')} put back. What the batch had changed is kept.
        </Callout>
      )}
      <Facts facts={Object.fromEntries(kept)} />
    </Section>
  )
}
