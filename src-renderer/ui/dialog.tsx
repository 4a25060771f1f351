import { useMutation } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { createContext, type ReactElement, type ReactNode, use, useEffect, useId, useRef, useState } from 'react'
import { create } from 'zustand'
import { Named } from './agent-name'
import { Button } from './button'
import { TextField } from './fields'
import './overlays.css'
import { ErrorNote } from './states'
import { toastError } from './toast'

const useOpened = create<{ id: number; dialog: ReactElement }[]>(() => [])
let lastId = 0

/** Closes the dialog that `openDialog` put around the component. */
export const CloseDialog = createContext(() => {})

/** Shows a dialog over whichever view is in sight, so that the dialog outlives the row that opened it. */
export function openDialog(dialog: ReactElement): void {
  useOpened.setState((opened) => [...opened, { id: ++lastId, dialog }], true)
}

export function OpenedDialogs(): ReactNode {
  return useOpened().map(({ id, dialog }) => (
    <CloseDialog key={id} value={() => useOpened.setState((opened) => opened.filter((each) => each.id !== id), true)}>
      {dialog}
    </CloseDialog>
  ))
}

interface DialogProps {
  title: string
  description?: ReactNode
  wide?: boolean
  /** Not needed in a dialog that `openDialog` shows. */
  onClose?: () => void
  footer?: ReactNode
  children?: ReactNode
}

/** In a terminal every key is the program's. */
function leaveToTerminal(event: KeyboardEvent): void {
  if (event.target instanceof Element && event.target.closest('.xterm')) event.preventDefault()
}

/**
 * Open for as long as it is rendered. The focus starts on its first field, and goes back to where it was. A click beside
 * it neither closes it nor takes the focus, because that would lose what it holds or what is typed next.
 */
export function Dialog(props: DialogProps): ReactNode {
  const close = use(CloseDialog)
  const { title, description, wide, onClose = close, footer, children } = props
  const [opener] = useState(document.activeElement)
  const focusFirst = (event: Event): void => {
    if (!(event.target instanceof HTMLElement)) return
    event.preventDefault()
    const first = event.target.querySelector<HTMLElement>('input, textarea, select, [type=submit]:enabled')
    ;(first ?? event.target).focus()
  }
  const focusOpener = (event: Event): void => {
    event.preventDefault()
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus()
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" onMouseDown={(event) => event.preventDefault()} />
        <Radix.Content
          className={`dialog ${wide ? 'wide' : ''}`}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={focusOpener}
          onEscapeKeyDown={leaveToTerminal}
          onPointerDownOutside={(event) => event.preventDefault()}
          {...(description ? {} : { 'aria-describedby': undefined })}
        >
          <div className="dialog-head">
            <Radix.Title className="grow prose">
              <Named text={title} />
            </Radix.Title>
            <Button small variant="ghost" className="square" icon={X} aria-label="Close" onClick={onClose} />
          </div>
          <div className="dialog-body">
            {description && (
              <Radix.Description asChild>
                <div className="soft">
                  <Named text={description} />
                </div>
              </Radix.Description>
            )}
            {children}
          </div>
          {footer && <div className="dialog-foot">{footer}</div>}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}

/** Shown with `openDialog`. */
interface FormDialogProps extends Omit<DialogProps, 'footer' | 'onClose'> {
  /** The label of the confirming button. */
  action: string
  /** The label of the other button, where "Cancel" would be taken for the action. */
  refusal?: string
  danger?: boolean
  disabled?: boolean
  /** The dialog closes when this has succeeded, and shows why if it fails. Once closed, it leaves that to a toast. */
  onSubmit: () => Promise<unknown>
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { action, refusal = 'Cancel', danger, disabled, onSubmit, children, ...dialog } = props
  const form = useId()
  const close = use(CloseDialog)
  const isShown = useRef(false)
  useEffect(() => {
    isShown.current = true
    return () => void (isShown.current = false)
  }, [])
  const { mutate, isPending, error } = useMutation({
    mutationFn: onSubmit,
    onSuccess: close,
    onError: (failure) => isShown.current || toastError(failure),
  })
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault()
    if (!disabled && !isPending) mutate()
  }
  const footer = (
    <>
      {/* What has been sent cannot be called back. */}
      <Button onClick={close}>{isPending ? 'Hide' : refusal}</Button>
      <Button
        acts
        type="submit"
        form={form}
        variant={danger ? 'danger' : 'primary'}
        busy={isPending}
        disabled={disabled}
      >
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} footer={footer}>
      <form id={form} className="dialog-form" onSubmit={submit}>
        {children}
        {error && <ErrorNote error={error} />}
      </form>
    </Dialog>
  )
}

interface ConfirmProps extends Omit<FormDialogProps, 'onSubmit'> {
  /** Offers a field for a reason, which is handed to `onConfirm`. */
  asksReason?: boolean
  /** Says who will read the reason. */
  reasonHint?: string
  onConfirm: (reason: string | undefined) => Promise<unknown>
}

export function Confirm(props: ConfirmProps): ReactNode {
  const { asksReason, reasonHint = 'It is kept in the journal.', onConfirm, children, ...dialog } = props
  const [reason, setReason] = useState('')
  return (
    <FormDialog {...dialog} onSubmit={() => onConfirm(reason.trim() || undefined)}>
      {children}
      {asksReason && <TextField label="Reason (optional)" hint={reasonHint} value={reason} onChange={setReason} />}
    </FormDialog>
  )
}
