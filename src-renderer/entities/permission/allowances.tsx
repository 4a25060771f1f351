import { type ReactNode, use } from 'react'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { Button } from '../../ui/button'
import { CloseDialog, Dialog, openDialog } from '../../ui/dialog'
import { visible } from '../../ui/format'
import { Loaded } from '../../ui/states'
import './permission.css'

function Allowance({ rule }: { rule: string }): ReactNode {
  const forget = useHostCommand('permissions.forget')
  return (
    <li className="row allowance">
      <code className="grow prose">{visible(rule)}</code>
      {/* The row below moves under the pointer between the two clicks of a double click. */}
      <Button
        small
        acts
        busy={forget.isPending}
        aria-label={`Forget: ${rule}`}
        onClick={(event) => event.detail <= 1 && forget.mutate({ rule })}
      >
        Forget
      </Button>
    </li>
  )
}

function AllowancesDialog(): ReactNode {
  const close = use(CloseDialog)
  return (
    <Dialog
      wide
      title="Allowed for the workspace"
      description={
        <>
          Swarmdeck allows these for any agent, without asking you. Commands under <code>launch.allow</code> in
          swarmdeck.yaml are allowed too.
        </>
      }
      footer={<Button onClick={close}>Done</Button>}
    >
      <Loaded query={useHostQuery('permissions.rules', {})}>
        {(rules) =>
          rules.length === 0 ? (
            <p className="faint">Nothing yet. Answer a request with “Allow for the workspace” to add to this list.</p>
          ) : (
            <ul className="card">
              {rules.map((rule) => (
                <Allowance key={rule} rule={rule} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  )
}

export function openAllowances(): void {
  openDialog(<AllowancesDialog />)
}
