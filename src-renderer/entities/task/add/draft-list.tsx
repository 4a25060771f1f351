import type { ReactNode } from 'react'
import { Button } from '../../../ui/button'
import { plural, visible } from '../../../ui/format'
import { Section } from '../../../ui/layout'
import { List } from '../../../ui/list'
import { AfterPicker } from '../after-picker'
import { chainsOf, OrderGraph } from '../order-graph'
import { useCandidates } from '../rows'
import type { Draft } from './draft'

const ROW_HEIGHT = 30
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 4.5
const NODE = { width: 9.25, height: 1.625, columnGap: 2, rowGap: 0.375 }

/** A pasted list as it was understood, with what each task comes after, and that order drawn. */
export function DraftList({ drafts, onChange }: { drafts: Draft[]; onChange: (drafts: Draft[]) => void }): ReactNode {
  const own = drafts.map(({ task, text }, index) => ({
    task,
    label: visible(`${index + 1}. ${text.split('\n', 1)[0]}`),
    short: String(index + 1),
  }))
  const existing = useCandidates(
    drafts.flatMap(({ after }) => after).filter((id) => !own.some(({ task }) => task === id)),
  )
  const candidates = [...own, ...existing]
  const labels = new Map(candidates.map(({ task, label }) => [task, label]))
  const chains = chainsOf([...drafts, ...existing.map(({ task }) => ({ task, after: [] }))])
  const inLine = (): void =>
    onChange(
      drafts.map((draft, index) => ({
        ...draft,
        after: drafts
          .slice(0, index)
          .slice(-1)
          .map(({ task }) => task),
      })),
    )
  const actions = (
    <>
      <Button small variant="ghost" onClick={inLine}>
        One after another
      </Button>
      <Button
        small
        variant="ghost"
        disabled={chains.length === 0}
        onClick={() => onChange(drafts.map((draft) => ({ ...draft, after: [] })))}
      >
        Any order
      </Button>
    </>
  )
  return (
    <Section title={plural(drafts.length, 'task')} actions={actions}>
      <div
        className="card draft-list"
        style={{ height: `${(Math.min(drafts.length, ROWS_IN_SIGHT) * ROW_HEIGHT) / 16}rem` }}
      >
        <List label="New tasks" items={drafts} keyOf={({ task }) => task} rowHeight={ROW_HEIGHT}>
          {(draft) => (
            <>
              <span className="grow truncate">{labels.get(draft.task)}</span>
              <AfterPicker
                small
                label={`What task ${drafts.indexOf(draft) + 1} comes after`}
                candidates={candidates.filter(({ task }) => task !== draft.task)}
                after={draft.after}
                onChange={(after) => onChange(drafts.map((each) => (each === draft ? { ...draft, after } : each)))}
              />
            </>
          )}
        </List>
      </div>
      {chains.map((chain) => (
        <OrderGraph key={[...chain.keys()][0]} chain={chain} size={NODE}>
          {(task) => (
            <span className="truncate soft draft-node" title={labels.get(task)}>
              {labels.get(task)}
            </span>
          )}
        </OrderGraph>
      ))}
    </Section>
  )
}
