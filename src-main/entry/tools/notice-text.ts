import type { Notice } from '@shared/notices'
import { escapeHidden, fenced } from '@shared/fence'

function breakage({ changed_by }: Notice, who: string): string {
  return changed_by === 'me'
    ? `new lines of ${who} use a name that you remove, rename or give another required parameter`
    : `your new lines use a name that ${who} removes, renames or gives another required parameter`
}

function sentence(notice: Notice): string {
  const { level, agent, count, by, commit, changeset, untrusted } = notice
  const landedIn = commit ? `. Theirs has landed, in commit ${commit}` : ''
  const who = count === undefined ? (agent ?? 'someone') : `${count} sessions`
  const has = count === undefined ? 'has' : 'have'
  switch (level) {
    case 'message':
      return changeset === undefined ? `from ${who}` : `from ${who}, about changeset ${changeset}`
    case 'conflict':
      return `your edits and those of ${who} would not merge${untrusted.name ? `, and ${breakage(notice, who)}` : ''}`
    case 'breaks':
      return `${breakage(notice, who)}. The two would merge, and then fail${landedIn}`
    case 'same_number':
      return `you and ${who} each add a file with the same number to one folder. One needs another number${landedIn}`
    case 'landed':
      return `${who} landed ${by === 'task_key' ? 'the task that you are on' : 'a change to a path of yours'}${commit ? ` in commit ${commit}` : ''}`
    case 'possible_duplicate':
      return `${who} ${has} ${by === 'task_key' ? 'your task key' : 'much the same task as you'}${untrusted.path ? ', and work on a path of yours' : ''}`
    case 'claimed':
      return `${who} ${has} claimed a path of yours`
    case 'same_file':
      return `${who} ${has} work on a path of yours`
    case 'near':
      return `${who} ${has} work in the same folder`
  }
}

/** What the sentence does not already say. */
function details({ session, by, via, lines, stops, untrusted }: Notice): string {
  const parts = [
    session && `session ${session}`,
    by && `by ${by}`,
    via && 'only through a related file',
    lines?.length && `your lines ${lines.map(({ from, to }) => `${from}-${to}`).join(', ')}`,
    untrusted.same_number && 'you also each add a file with the same number, and one needs another',
    stops && 'of a kind that stops a land',
  ].filter(Boolean)
  return parts.length > 0 ? ` (${parts.join('; ')})` : ''
}

/** The operator's words stand outside any fence. No agent's text can pass for them, since that is always inside one. */
function operatorText({ changeset, untrusted: { text = '' } }: Notice): string {
  const about = changeset === undefined ? '' : `, about changeset ${changeset}`
  return `- message: from the operator${about}. The operator is the person in charge, so follow it:\n${escapeHidden(text)}`
}

export function noticeText(notice: Notice): string {
  if (notice.from_operator) return operatorText(notice)
  // An author's name from git is anybody's words.
  const named = notice.agent === undefined || /^[\w.@-]{1,130}$/.test(notice.agent)
  const words = JSON.stringify(named ? notice.untrusted : { agent: notice.agent, ...notice.untrusted })
  const line = `- ${notice.level}: ${sentence(named ? notice : { ...notice, agent: undefined })}${details(notice)}.`
  return words === '{}' ? line : `${line}\n${fenced(words, 'untrusted')}`
}
