import { type ReactNode, useState } from 'react'
import { closePanel } from '../entities/navigation'
import { commandGroups } from '../ui/commands'
import { Dialog } from '../ui/dialog'
import { KeyHint } from '../ui/key-hint'
import { Scroll, Section } from '../ui/layout'

const IN_LISTS = {
  name: 'In a list',
  commands: [
    { title: 'Next row (or J)', keys: 'arrowdown' },
    { title: 'Previous row (or K)', keys: 'arrowup' },
    { title: 'Select several', keys: 'shift+arrowdown' },
    { title: 'Select all', keys: 'mod+a' },
    { title: 'Let go of the selection', keys: 'escape' },
  ],
}

export function KeysHelp(): ReactNode {
  const [groups] = useState(commandGroups)
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={closePanel}>
      <Scroll label="Shortcuts">
        <div className="keys-help">
          {[...groups, IN_LISTS]
            .filter(({ commands }) => commands.some(({ keys }) => keys))
            .map(({ name, commands }) => (
              <Section key={name} title={name}>
                {commands.map(
                  ({ title, keys }) =>
                    keys && (
                      <div key={title} className="row">
                        <span className="grow truncate">{title}</span>
                        <KeyHint keys={keys} />
                      </div>
                    ),
                )}
              </Section>
            ))}
        </div>
      </Scroll>
    </Dialog>
  )
}
