import { type Pack, packSchema, whoSchema } from '@shared/answers'
import type { CallDetails } from '@shared/calls'
import { actorName, firstAndRest, shortCommit } from '@shared/sentences'
import type { ReactNode } from 'react'
import { ItemLink } from '../../entities/item-link'
import { NoticeList } from '../../entities/notice/notice-line'
import { Named } from '../../ui/agent-name'
import { visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'

// The Result tab shows the whole list.
const MOST_LINES = 8

/** Nothing for no items, so that `Facts` leaves the row out. */
function lines<Item>(items: readonly Item[], line: (item: Item) => ReactNode): ReactNode {
  if (items.length === 0) return undefined
  return (
    <ul>
      {items.slice(0, MOST_LINES).map((item, index) => (
        <li key={index}>{line(item)}</li>
      ))}
      {items.length > MOST_LINES && <li className="faint">and {items.length - MOST_LINES} more</li>}
    </ul>
  )
}

function RedBranch({ ref: branch, suspects }: Pack['ref_health'][number]): ReactNode {
  const names = suspects.map(({ agent, commit }) => (agent ? actorName(agent) : shortCommit(commit)))
  return (
    <span className="toned" data-tone="danger">
      <Named text={`${branch} is red${names.length > 0 ? `. Suspected: ${[...new Set(names)].join(', ')}` : ''}`} />
    </span>
  )
}

function LastChange({ author, changeset, untrusted }: Pack['history'][number]): ReactNode {
  return (
    <>
      <ItemLink kind="changeset" id={changeset} text={untrusted.title} />{' '}
      <span className="faint">{visible(`by ${author}${untrusted.model ? ` (${untrusted.model})` : ''}`)}</span>
    </>
  )
}

function PackSection({ pack }: { pack: Pack }): ReactNode {
  const work = [...pack.duplicates, ...pack.in_flight]
  const related = pack.files.filter(({ via }) => via).map(({ untrusted }) => untrusted.path)
  const facts = {
    Branch: lines(pack.ref_health, RedBranch),
    Owners: lines(pack.owners, ({ owners, untrusted }) => (
      <>
        {visible(owners.join(', '))} <span className="faint">for {visible(firstAndRest(untrusted.paths))}</span>
      </>
    )),
    'Last change': lines(pack.history, LastChange),
    'Related files': visible(related.join(', ')),
    Notes: lines(pack.notes, ({ id, untrusted }) => <ItemLink kind="note" id={id} text={untrusted.title} />),
    'Left out': pack.omitted.join(', ').replaceAll('_', ' '),
  }
  if (work.length === 0 && !Object.values(facts).some(Boolean)) return null
  return (
    <Section title="Context in the answer">
      <Facts facts={facts} />
      {work.length > 0 && <NoticeList label="Live work" notices={work} />}
    </Section>
  )
}

/** What an agent learned of its surroundings from this call, in sentences. */
export function Answer({ call }: { call: CallDetails }): ReactNode {
  const pack = packSchema.safeParse(call.result?.context).data
  if (pack) return <PackSection pack={pack} />
  const sessions = call.tool === 'who' ? whoSchema.safeParse(call.result).data?.sessions : undefined
  if (!sessions) return null
  return (
    <Section title="Sessions in the answer">
      {lines(sessions, ({ session, agent, untrusted }) => (
        <>
          <strong>
            <Named text={actorName(agent)} />
          </strong>{' '}
          <ItemLink kind="session" id={session} text={untrusted.title} />
        </>
      )) ?? <p className="faint">Nobody is there.</p>}
    </Section>
  )
}
