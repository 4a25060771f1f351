import type { Issue } from '@shared/pull-requests'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../../api/connection'
import { Button } from '../../../ui/button'
import { TextField } from '../../../ui/fields'
import { ErrorNote } from '../../../ui/states'
import { useFreshness } from '../../project/freshness'

interface IssueFieldProps {
  /** The issue that the form was filled from. */
  issue?: Issue
  /** Where the issue is, if several projects have a forge. */
  project?: string
  onRead: (task: { task: string; task_key: string; issue: Issue }) => void
}

/** Fills the form from an issue, so that the operator reads it before an agent does. Nothing without a forge. */
export function IssueField({ issue, project, onRead }: IssueFieldProps): ReactNode {
  const [typed, setTyped] = useState('')
  const number = Number(/^#?(\d{1,9})$/.exec(typed.trim())?.[1] ?? 0)
  const read = useMutation({ mutationFn: () => askHost('tasks.from_issue', { number, project }), onSuccess: onRead })
  if (!useFreshness().some(({ forge }) => forge)) return null
  return (
    <>
      <div className="row">
        <TextField
          hideLabel
          label="Issue"
          placeholder="Issue number"
          value={typed}
          onChange={setTyped}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return
            event.preventDefault()
            if (number > 0) read.mutate()
          }}
        />
        <Button disabled={number === 0 || read.isPending} onClick={() => read.mutate()}>
          {read.isPending ? 'Reading…' : 'Fill in from the issue'}
        </Button>
        {issue && <span className="faint truncate">Its pull request will close #{issue.number}.</span>}
      </div>
      {read.error && <ErrorNote error={read.error} />}
    </>
  )
}
