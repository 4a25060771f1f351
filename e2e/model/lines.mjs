// Every line of the model's repository is unique, and every file is sorted. An edit is one line that comes or goes:
// "a2 #17 ada" is the 17th line made, by ada, and stands above the fixed line "a2 end".

/** Changes to the files in `src` wait for review. */
export const SHARED_FILES = ['a.md', 'b.md', 'c.md', 'src/d.txt', 'src/e.txt']
export const PLACES = [1, 2, 3, 4, 5, 6]
const CONFLICT = /^<{7} .*\n([^]*?)^\|{7} .*\n([^]*?)^={7}\n([^]*?)^>{7} .*\n/gm

export const linesOf = (text) => text.split('\n').filter(Boolean)
export const isEdited = (line) => line.includes('#')
export const placeIn = (file, place) => `${file.split('/').at(-1)[0]}${place}`

const { compare } = new Intl.Collator('en', { numeric: true })
const textOf = (lines) => [...new Set(lines)].toSorted(compare).reduce((text, line) => `${text}${line}\n`, '')

export const firstText = (file) => textOf(PLACES.map((place) => `${placeIn(file, place)} end`))

/** An empty text stands for a file that does not exist. */
export function applied(text, { line, adds }) {
  return textOf(adds ? [...linesOf(text), line] : linesOf(text).filter((other) => other !== line))
}

/** Settles each marked conflict as a careful agent would: what either side added stays, and what either removed goes. */
export function resolved(marked) {
  const settle = (_, ...sides) => {
    const [ours, base, theirs] = sides.slice(0, 3).map(linesOf)
    const stays = (line) => !base.includes(line) || (ours.includes(line) && theirs.includes(line))
    return textOf([...ours, ...theirs].filter(stays))
  }
  return textOf(linesOf(marked.replace(CONFLICT, settle)))
}
