const LAST_OF_EACH = 8

/** What happened at each step, in words. */
export class Trace {
  #steps = []

  get length() {
    return this.#steps.length
  }

  begin(actor) {
    this.#steps.push({ number: this.length + 1, actor, parts: [] })
  }

  add(text) {
    this.#steps.at(-1).parts.push(text)
  }

  whole() {
    return this.#steps.map(textOf)
  }

  /** The steps that name a line or a changeset of `complaint`, and the last ones of its actor, also with its file. */
  about(complaint) {
    const names = complaint.match(/#\d+|\bcs\d+/g) ?? []
    const file = /[\w/-]+\.(md|txt)/.exec(complaint)?.[0]
    const ofActor = this.#steps.filter(({ actor }) => hasWord(complaint.replaceAll(/\[.*?]/g, ''), actor))
    const chosen = new Set([
      ...this.#steps.filter((step) => names.some((name) => hasWord(textOf(step), name))),
      ...ofActor.slice(-LAST_OF_EACH),
      ...ofActor.filter((step) => file && hasWord(textOf(step), file)).slice(-LAST_OF_EACH),
      this.#steps.at(-1),
    ])
    const hideOtherEdits = (edit) => (names.some((name) => hasWord(edit, name)) ? edit : '…')
    return this.#steps
      .filter((step) => chosen.has(step))
      .map((step) =>
        textOf(step)
          .replaceAll(/[+-]\[.*?]/g, hideOtherEdits)
          .replaceAll(/…( …)+/g, '…'),
      )
  }
}

function textOf({ number, actor, parts }) {
  return `${String(number).padStart(5)}  ${actor} ${parts.join('; ')}`
}

function hasWord(text, word) {
  return new RegExp(`(?<!\\w)${word}\\b`).test(text)
}
