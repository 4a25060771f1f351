import { LRUCache } from 'lru-cache'
import type { Commit } from '../../base/git/objects'
import type { Repository } from '../../base/git/repository'

const MAX_TEXT = 200
const summaries = new LRUCache<string, Promise<CommitSummary>>({ max: 20_000 })

export interface CommitSummary {
  commit: string
  author: string
  /** In milliseconds. */
  at: number
  subject: string
  merge: boolean
  /** Only a landed commit has one, and its author is then an agent. */
  changeset?: string
  model?: string
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`
}

function summarize({ oid, parents, author, message }: Commit): CommitSummary {
  const [, name = '', seconds = '0'] = /^(.*?) ?<.*> (\d{1,12}) /s.exec(author) ?? []
  const text = message.trim()
  const gap = text.lastIndexOf('\n\n')
  const trailers = gap < 0 ? [] : text.slice(gap + 2).split('\n')
  const trailer = (key: string): string | undefined => {
    const line = trailers.findLast((one) => one.startsWith(`${key}: `))
    return line && clip(line.slice(key.length + 2).trim(), MAX_TEXT)
  }
  const summary = {
    commit: oid,
    author: clip(name, MAX_TEXT),
    at: Number(seconds) * 1000,
    subject: clip((text.split('\n', 1)[0] ?? '').trim(), MAX_TEXT),
    merge: parents.length > 1,
    changeset: trailer('Swarmdeck-Changeset'),
    model: trailer('Swarmdeck-Model'),
  }
  // A slice keeps its whole string alive, and a message can be huge.
  return message.length > 4096 ? structuredClone(summary) : summary
}

export function summaryOf(repository: Repository, commit: string): Promise<CommitSummary> {
  let summary = summaries.get(commit)
  if (!summary) {
    summaries.set(commit, (summary = repository.objects.commit(commit).then(summarize)))
    summary.catch(() => summaries.delete(commit))
  }
  return summary
}

export interface CommitView {
  commit: string
  author: string
  date: string
  agent?: string
  changeset?: string
  untrusted: { title: string; model?: string }
}

/** A commit as agents are shown it. */
export function commitView({ commit, author, at, subject, changeset, model }: CommitSummary): CommitView {
  return {
    commit,
    author,
    date: new Date(at).toISOString().replace('.000', ''),
    ...(changeset && { agent: author, changeset }),
    untrusted: { title: subject, ...(model && { model }) },
  }
}
