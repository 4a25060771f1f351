export type TaskStatus = 'todo' | 'in_progress' | 'blocked' | 'done' | 'cancelled'

const SPELLINGS: Record<TaskStatus, { words: string; signs: string; boxes: string }> = {
  todo: {
    words: 'todo,to do,not started,not done,open,pending,planned,backlog,queued,next,up next,next up,next steps,later',
    signs: '⬜ ☐ 🔲 ◻ ⚪ 📋 📝 ⏳ 🔜 :white_large_square: :memo: :hourglass_flowing_sand:',
    boxes: ' ',
  },
  in_progress: {
    words: 'in progress,wip,doing,started,ongoing,underway,active,current,now,in review,review,in flight,partial',
    signs: '🚧 🔄 🔨 🛠 🏗 🟡 🔵 🟨 ▶ 👀 :construction: :arrows_counterclockwise: :yellow_circle:',
    boxes: '~/>.',
  },
  blocked: {
    words: 'blocked,blocker,blockers,stuck,on hold,waiting,paused,stalled,failed,failing',
    signs: '⛔ 🚫 🛑 🔴 🟥 ⏸ ⚠ ❌ :no_entry: :red_circle: :warning: :x:',
    boxes: '!?',
  },
  done: {
    words: 'done,complete,completed,finished,shipped,merged,landed,closed,fixed,resolved,released,100%',
    signs: '✅ ✔ ✓ ☑ ☒ 🟢 🟩 :white_check_mark: :heavy_check_mark: :green_circle:',
    boxes: 'xX✓✔',
  },
  cancelled: {
    words: "cancelled,canceled,dropped,abandoned,won't do,wont do,won't fix,wontfix,skipped",
    signs: '🗑 :wastebasket:',
    boxes: '-',
  },
}
const STATUSES: readonly TaskStatus[] = ['todo', 'in_progress', 'blocked', 'done', 'cancelled']

function table(spellings: (status: TaskStatus) => string[]): Map<string, TaskStatus> {
  return new Map(STATUSES.flatMap((status) => spellings(status).map((spelling) => [spelling, status] as const)))
}

const WORDS = table((status) => SPELLINGS[status].words.split(','))
const SIGNS = table((status) => SPELLINGS[status].signs.split(' '))
const BOXES = table((status) => SPELLINGS[status].boxes.split(''))
const SIGN = new RegExp(`(${[...SIGNS.keys()].join('|')})\\uFE0F?`, 'u')
// A word that is set off from the title: "TODO: x", "[WIP] x", "**Done** x", "x - done", "x (blocked on y)".
const SET_OFF = [
  /^[[(](?<word>[^\])]+)[\])]:?\s*(?<title>.+)$/,
  /^(\*\*|__|`)(?<word>[^*`]+?)\1[\s:–—-]*(?<title>.+)$/,
  /^(?<word>[\p{L}' _-]+?)(:|\s[–—-])\s+(?<title>.+)$/u,
  /^(?<word>[A-Z]{3,}( [A-Z]{2,})?)\s+(?<title>.+)$/,
  /^(?<title>.+)\s[[(](?<word>[^\])]+)[\])]\.?$/,
  /^(?<title>.+)(:|\s[–—-]+|—|\s[-=]>|\s→)\s*(?<word>.+)$/,
]

interface Marked {
  status?: TaskStatus
  title: string
}

/** The status that a phrase is, such as "In-Progress", "Done 2026-03-01" or "blocked on review". */
function statusOfWords(text: string): TaskStatus | undefined {
  const plain = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[^\p{L}\d'%(]+/gu, ' ')
    .trim()
    .replace(/^(status|state|recently|currently) /, '')
  return (
    WORDS.get(plain) ??
    WORDS.get(plain.replace(/ ?\(.*| (\d|(on|by|for|since|until|this|last|tasks|items|work)\b).*/, ''))
  )
}

function readBox(text: string): Marked | undefined {
  const [, mark, title = ''] = /^\[ ?([^\]]?) ?\](?!\()\s*(.*)$/.exec(text) ?? []
  const status = mark === undefined ? undefined : BOXES.get(mark || ' ')
  return status && { status, title }
}

function readSign(text: string): Marked | undefined {
  const [found, sign = ''] = SIGN.exec(text) ?? []
  if (!found) return undefined
  return { status: SIGNS.get(sign), title: text.replace(found, ' ').replace(/^[\s:–—-]+|[\s:–—-]+$/g, '') }
}

function readWord(text: string): Marked | undefined {
  for (const form of SET_OFF) {
    const { word, title = '' } = form.exec(text)?.groups ?? {}
    const status = word === undefined ? undefined : statusOfWords(word)
    if (status) return { status, title: title.trim() }
  }
  return undefined
}

/** The status of a table's cell or of a heading, where nothing else is said. */
export function statusOfLabel(text: string): TaskStatus | undefined {
  const marked = readBox(text) ?? readSign(text)
  return statusOfWords(marked?.title ?? text) ?? (marked?.title === '' ? marked.status : undefined)
}

/** Parts a line into its status and its title. A ticked box is final; else a word says more than an emoji. */
export function readMarks(text: string): Marked {
  const box = readBox(text)
  const sign = readSign(box?.title ?? text)
  const unsigned = sign?.title ?? box?.title ?? text
  const word = readWord(unsigned)
  const [, struck] = /^~~(.+)~~$/.exec(word?.title ?? unsigned) ?? []
  const title = struck ?? word?.title ?? unsigned
  if (box && box.status !== 'todo') return { status: box.status, title }
  const crossedOut = box ? 'cancelled' : 'done'
  return { status: word?.status ?? sign?.status ?? (struck ? crossedOut : box?.status), title }
}
