import type { Permission } from '@shared/steering'
import type { ReactNode } from 'react'
import { CodeBlock } from '../../ui/code'
import { DiffView } from '../../ui/diff/view'
import { readPatch } from '../../ui/diff/patch'

/** What an agent gives one of its own tools: a command, a diff, paths, or other arguments. */
export function ToolInput(use: Pick<Permission, 'command' | 'diff' | 'paths' | 'input'>): ReactNode {
  const { command, diff, paths = [], input } = use
  // A program may write its patches in a form of its own.
  const files = readPatch(diff ?? '').filter(({ lines }) => lines.length > 0).length
  return (
    <>
      {command !== undefined && <CodeBlock text={command} />}
      {paths.length > files && <CodeBlock text={paths.join('\n')} />}
      {diff && (files > 0 ? <DiffView diff={diff} /> : <CodeBlock text={diff} />)}
      {input !== undefined && <CodeBlock json text={input} />}
    </>
  )
}
