import type { Conflict } from '@shared/changesets'
import type { ReactNode } from 'react'
import { Button } from '../../../ui/button'
import { CopyButton } from '../../../ui/copy-button'
import { visible } from '../../../ui/format'
import { Callout } from '../../../ui/states'

interface AdviceProps {
  file: Pick<Conflict, 'path' | 'proposal' | 'regenerate'>
  branch: string
  /** Missing when no hunk of the file is left to decide. */
  onKeepBoth?: () => void
}

/** What the host suggests for a conflicted file, if anything. */
export function Advice({ file: { path, proposal, regenerate }, branch, onKeepBoth }: AdviceProps): ReactNode {
  const name = <code>{visible(path)}</code>
  if (regenerate !== undefined) {
    return (
      <Callout action={<CopyButton text={regenerate} label="Copy the command" />}>
        <p className="prose">
          {name} is a lock file. Keep {branch}’s, and after the land run <code>{regenerate}</code> in its folder.
        </p>
      </Callout>
    )
  }
  if (!proposal) return null
  const action = (
    <Button small disabled={!onKeepBoth} onClick={onKeepBoth}>
      Keep both in this file
    </Button>
  )
  return (
    <Callout action={action}>
      <p className="prose">In {name}, both sides only add lines. Keeping both may do: check their order and names.</p>
    </Callout>
  )
}
