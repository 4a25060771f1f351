import type { Permission } from '@shared/steering'
import type { ReactNode } from 'react'
import { CodeBlock } from '../../ui/code'
import { DiffView } from '../../ui/diff-view'
import { readPatch } from '../../ui/patch'

/** What an agent gives one of its own tools: a command, a diff, paths, or other arguments. */
export function ToolInput(use: Pick<Permission, 'command' | 'diff' | 'paths' | 'input'>): ReactNode {
  const { command, diff, paths = [], input } = use
  // A program may write its patches in a form of its own.
  const unified = diff !== undefined && readPatch(diff).some(({ lines }) => lines.length > 0)
  return (
    <>
      {command !== undefined && <CodeBlock text={command} />}
      {!unified && paths.length > 0 && <CodeBlock text={paths.join('\n')} />}
      {diff && (unified ? <DiffView diff={diff} layout="unified" /> : <CodeBlock text={diff} />)}
      {input !== undefined && <CodeBlock json text={input} />}
    </>
  )
}
