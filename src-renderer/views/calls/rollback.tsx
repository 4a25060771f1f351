import { CircleAlert, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { z } from 'zod'
import { CopyButton } from '../../ui/copy-button'
import { plural, visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'

const reportSchema = z.object({
  restored: z.array(
    z.object({ project: z.string(), stash: z.string().nullish(), replaced_commits: z.array(z.string()).default([]) }),
  ),
  failed: z.array(z.object({ project: z.string(), error: z.string() })),
})

function Kept({ what, command }: { what: string; command: string }): ReactNode {
  return (
    <span className="row">
      <span className="soft number">{what}</span>
      <code className="truncate">{command}</code>
      <CopyButton text={command} label="Copy the command" />
    </span>
  )
}

/** What an atomic batch put back, and how to get at what it took away. */
export function Rollback({ report }: { report: unknown }): ReactNode {
  const rollback = reportSchema.safeParse(report).data
  if (!rollback) return null
  const kept = rollback.restored.map(({ project, stash, replaced_commits: commits }): [string, ReactNode] => [
    project,
    <>
      {stash && <Kept what="Files" command={`git stash apply ${stash}`} />}
      {commits.length > 0 && <Kept what={plural(commits.length, 'commit')} command={`git show ${commits.join(' ')}`} />}
      {!stash && commits.length === 0 && <span className="faint">Nothing had changed.</span>}
    </>,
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
