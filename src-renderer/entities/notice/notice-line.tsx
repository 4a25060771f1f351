import type { Notice } from '@shared/notices'
import { noticeClause, shortCommit } from '@shared/sentences'
import type { ReactNode } from 'react'
import { Named } from '../../ui/agent-name'
import { StatusBadge, type Tone, toneOf } from '../../ui/badge'
import { visible } from '../../ui/format'
import { ItemLink } from '../item-link'
import './notice.css'

/** As a notice, a land is something to look out for, and no success. */
export function levelTone(level: Notice['level']): Tone {
  return level === 'landed' ? 'warn' : toneOf(level)
}

export function LevelBadge({ level, bare }: { level: Notice['level']; bare?: boolean }): ReactNode {
  const label = level === 'possible_duplicate' ? 'Duplicate' : undefined
  return <StatusBadge bare={bare} status={level} label={label} tone={levelTone(level)} />
}

/** Leads to the work that a notice is about, and from there to the call that did it. */
function Source({ notice: { changeset, session, commit, untrusted } }: { notice: Notice }): ReactNode {
  const text = [commit && shortCommit(commit), untrusted.title].filter(Boolean).join(' ') || undefined
  return <ItemLink kind={changeset === undefined ? 'session' : 'changeset'} id={changeset ?? session} text={text} />
}

/** `linked: false` is for a dialog, which a link would leave standing over another view. */
export function NoticeLine(props: { notice: Notice; linked?: boolean; children?: ReactNode }): ReactNode {
  const { notice, linked = true, children } = props
  return (
    <li className="notice-line">
      {notice.via ? <StatusBadge bare status={notice.via} tone="neutral" /> : <LevelBadge bare level={notice.level} />}
      <div className="grow">
        <p className="prose">
          <Named text={noticeClause(notice)} />
        </p>
        <p className="faint truncate">{linked ? <Source notice={notice} /> : visible(notice.untrusted.title ?? '')}</p>
      </div>
      {children}
    </li>
  )
}

const MOST_LISTED = 50

export function NoticeList(props: { label: string; notices: readonly Notice[]; linked?: boolean }): ReactNode {
  const { label, notices, linked } = props
  return (
    <ul className="card" aria-label={label}>
      {notices.slice(0, MOST_LISTED).map((notice, index) => (
        <NoticeLine key={index} notice={notice} linked={linked} />
      ))}
      {notices.length > MOST_LISTED && <li className="notice-line faint">and {notices.length - MOST_LISTED} more</li>}
    </ul>
  )
}
