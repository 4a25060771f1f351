import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { IconButton } from './button'
import { toastError } from './toast'

const CONFIRMATION_MS = 1500

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined
    return () => clearTimeout(timer)
  }, [copied])
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(true), toastError)
  return <IconButton small icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onClick={copy} />
}
