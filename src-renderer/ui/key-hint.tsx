import type { ReactNode } from 'react'
import './controls.css'
import { keyLabels } from './keys'

export function KeyHint({ keys }: { keys: string }): ReactNode {
  return (
    <span className="key-hint">
      {keyLabels(keys).map((label, index) => (
        <kbd key={index}>{label}</kbd>
      ))}
    </span>
  )
}
