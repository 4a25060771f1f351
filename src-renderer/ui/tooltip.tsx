import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { KeyHint } from './key-hint'
import './overlays.css'

/** In the rows of a long list, use `title` instead: it costs nothing. */
export function Tooltip(props: { text: ReactNode; keys?: string; children: ReactElement }): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{props.children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {props.text}
          {props.keys && <KeyHint keys={props.keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
