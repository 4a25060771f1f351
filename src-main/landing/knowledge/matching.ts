import type { Note } from './shelf'

const MAX_WORDS = 32
const searchable = new WeakMap<Note, { name: string; all: string }>()

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
}

function textOf(note: Note): { name: string; all: string } {
  let text = searchable.get(note)
  if (!text) {
    const name = fold([note.title, note.id, ...note.paths].join('\n'))
    searchable.set(note, (text = { name, all: `${name}\n${fold(note.body)}` }))
  }
  return text
}

/** The notes that hold every word, whatever its case and accents. Words in the title count most, then promotion. */
export function matching(notes: Iterable<Note>, query: string): Note[] {
  const words = (fold(query).match(/[^\s"]+/g) ?? []).slice(0, MAX_WORDS)
  const scored = [...notes].flatMap((note) => {
    if (!words.every((word) => textOf(note).all.includes(word))) return []
    return [
      { note, score: 2 * words.filter((word) => textOf(note).name.includes(word)).length + Number(note.promoted) },
    ]
  })
  return scored
    .toSorted((a, b) => b.score - a.score || (b.note.updatedAt ?? 0) - (a.note.updatedAt ?? 0))
    .map(({ note }) => note)
}
