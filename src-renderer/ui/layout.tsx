import { X } from 'lucide-react'
import { Tabs as Radix } from 'radix-ui'
import { type ComponentProps, Fragment, type ReactNode, useState } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { Named } from './agent-name'
import { IconButton } from './button'
import { useCommands } from './commands'
import './layout.css'

/** The frame of every view: its title and toolbar, the content, and perhaps a status line. */
export function Page(props: {
  title: string
  toolbar?: ReactNode
  footer?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <div className="fill">
      <div className="page-head">
        <h1>{props.title}</h1>
        {props.toolbar}
      </div>
      <div className="fill">{props.children}</div>
      {props.footer && <div className="page-foot">{props.footer}</div>}
    </div>
  )
}

/** A padded column that scrolls, for Sections. */
export function Scroll({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be reachable by keyboard
    <div className="scroll" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  )
}

export function Section(props: { title: ReactNode; actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="stack">
      <div className="section-head">
        <h2 className="grow">
          <Named text={props.title} />
        </h2>
        {props.actions}
      </div>
      {props.children}
    </section>
  )
}

/** Labels and values. A fact with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(facts).filter(([, value]) => Boolean(value) || value === 0)
  return (
    <dl className="facts">
      {given.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>
            <Named text={value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}

/** A list with details beside it, or the list alone while there are none. The divide is remembered under `id`. */
export function Split(props: { id: string; list: ReactNode; details?: ReactNode; detailsPercent?: number }): ReactNode {
  const { id, list, details, detailsPercent = 50 } = props
  const panelIds = details ? [`${id}-list`, `${id}-details`] : [`${id}-list`]
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, panelIds, storage: localStorage })
  return (
    <Group className="split" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id={`${id}-list`} minSize={240}>
        <div className="fill">{list}</div>
      </Panel>
      {details && <Separator className="split-divide" aria-label="Resize the details" />}
      {details && (
        <Panel id={`${id}-details`} minSize={320} defaultSize={`${detailsPercent}%`}>
          <div className="fill">{details}</div>
        </Panel>
      )}
    </Group>
  )
}

interface DetailsProps {
  /** Names the region, such as "Call details". */
  label: string
  title: ReactNode
  /** Badges that stand before the title, or after it. */
  before?: ReactNode
  after?: ReactNode
  actions?: ReactNode
  onClose?: () => void
  children: ReactNode
}

export function Details({ label, title, before, after, actions, onClose, children }: DetailsProps): ReactNode {
  return (
    <section className="fill" aria-label={label}>
      <div className="details-head">
        <h2 className="row grow">
          {before}
          <span className="truncate">
            <Named text={title} />
          </span>
          {after}
        </h2>
        {actions}
        {onClose && <IconButton icon={X} label="Close details" keys="escape" onClick={onClose} />}
      </div>
      {children}
    </section>
  )
}

interface TabsProps<Id extends string> {
  label: string
  tabs: readonly { id: Id; title: string; count?: number; content: ReactNode }[]
  /** The first tab is shown while no tab has this id. */
  value?: Id
  onChange: (id: Id) => void
}

export function Tabs<Id extends string>({ label, tabs, value, onChange }: TabsProps<Id>): ReactNode {
  const shown = tabs.find((tab) => tab.id === value) ?? tabs[0]
  const choose = (chosen: string): void => {
    const tab = tabs.find(({ id }) => id === chosen)
    if (tab) onChange(tab.id)
  }
  return (
    <Radix.Root className="fill" value={shown?.id} onValueChange={choose}>
      <Radix.List className="tabs" aria-label={label}>
        {tabs.map(({ id, title, count }) => (
          <Radix.Trigger key={id} value={id}>
            {title}
            {count !== undefined && <span className="faint number">{count}</span>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {shown && (
        <Radix.Content key={shown.id} className="fill" value={shown.id} tabIndex={-1}>
          {shown.content}
        </Radix.Content>
      )}
    </Radix.Root>
  )
}

/** Tabs that `[` and `]` go through. `group` names those commands in the palette. */
export function KeyedTabs(
  props: Pick<ComponentProps<typeof Tabs<string>>, 'label' | 'tabs'> & { group: string },
): ReactNode {
  const { label, tabs, group } = props
  const [chosen, choose] = useState<string>()
  const index = Math.max(
    0,
    tabs.findIndex(({ id }) => id === chosen),
  )
  useCommands(group, [
    { title: 'Next tab', keys: ']', run: () => choose(tabs[(index + 1) % tabs.length]?.id) },
    { title: 'Previous tab', keys: '[', run: () => choose(tabs.at(index - 1)?.id) },
  ])
  return <Tabs label={label} tabs={tabs} value={tabs[index]?.id} onChange={choose} />
}
