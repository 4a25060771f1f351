import { Failure, messageOf } from '@shared/failure'
import { X } from 'lucide-react'
import { Toast } from 'radix-ui'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { Named } from './agent-name'
import { Dot, type Tone } from './badge'
import { Button } from './button'
import './overlays.css'

interface ToastOptions {
  tone?: Tone
  detail?: string
  action?: { label: string; run: () => void }
}

const MOST_AT_ONCE = 4
const SHOWN_MS = { usual: 4000, danger: 12_000 }
const useToasts = create<{ toasts: (ToastOptions & { id: number; text: string })[] }>(() => ({ toasts: [] }))
let lastId = 0

export function toast(text: string, options: ToastOptions = {}): void {
  const others = useToasts.getState().toasts.filter((shown) => shown.text !== text)
  useToasts.setState({ toasts: [...others, { ...options, text, id: ++lastId }].slice(-MOST_AT_ONCE) })
}

export function toastError(error: unknown): void {
  toast(messageOf(error), { tone: 'danger', detail: error instanceof Failure ? error.hint : undefined })
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts()
  const remove = (id: number): void =>
    useToasts.setState((state) => ({ toasts: state.toasts.filter((shown) => shown.id !== id) }))
  return (
    <Toast.Provider>
      {toasts.map(({ id, text, detail, action, tone = 'ok' }) => (
        <Toast.Root
          key={id}
          className="toast"
          duration={tone === 'danger' ? SHOWN_MS.danger : SHOWN_MS.usual}
          onOpenChange={() => remove(id)}
        >
          <Dot tone={tone} />
          <div className="grow prose">
            <Toast.Title>
              <Named text={text} />
            </Toast.Title>
            {detail && (
              <Toast.Description className="faint">
                <Named text={detail} />
              </Toast.Description>
            )}
          </div>
          {action && (
            <Toast.Action asChild altText={action.label}>
              <Button small onClick={action.run}>
                {action.label}
              </Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button small variant="ghost" className="square" icon={X} aria-label="Dismiss" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  )
}
