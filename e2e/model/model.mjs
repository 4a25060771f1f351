import { isEdited } from './lines.mjs'

export const describe = (edits) => edits.map(({ line, adds }) => `${adds ? '+' : '-'}[${line}]`).join(' ') || 'no edits'

/** A promise that the host did not keep. */
export class Broken extends Error {
  constructor(rule, details) {
    super(`${rule}: ${details}`)
    this.rule = rule
  }
}

/**
 * What should be true, worked out from what everyone did and never from the host's merges. An edit is
 * `{file, line, adds}`. It is `met` once the branch has shown its effect, and `landed` once a changeset with it has.
 */
export class Model {
  /** The file of each edited line on the branch. */
  branch = new Map()
  /** `{id, name, agent, edits, view, effect?}` by id. `view` is the host's last word, and `effect` what it changed. */
  changesets = new Map()
  #unmet = new Set()

  isMet({ line, adds }) {
    return this.branch.has(line) === adds
  }

  edit(file, line, adds) {
    const edit = { file, line, adds, landed: false }
    edit.met = this.isMet(edit)
    if (!edit.met) this.#unmet.add(edit)
    return edit
  }

  /** The edit may still take effect, but need not. */
  excuse(edit) {
    edit.met = true
    this.#unmet.delete(edit)
  }

  /** The host has answered that this changeset holds `edits`. */
  accept(agent, view, edits) {
    const id = view.changeset
    const known = this.changesets.get(id) ?? { id, name: `cs${this.changesets.size + 1}`, agent, edits: [] }
    this.changesets.set(id, Object.assign(known, { view, edits: [...new Set([...known.edits, ...edits])] }))
    if (known.effect) this.#requireWhole(known)
    return known
  }

  withStatus(...statuses) {
    return [...this.changesets.values()].filter(({ view }) => statuses.includes(view.status))
  }

  /** The person's commits and resets are right, whatever they do. */
  move(effect) {
    for (const { file, line, adds } of effect) {
      if (adds) this.branch.set(line, file)
      else this.branch.delete(line)
    }
    for (const edit of this.#unmet) {
      edit.met = this.isMet(edit)
      if (edit.met) this.#unmet.delete(edit)
    }
  }

  /** A changeset's commits have reached the branch, and have changed these lines. */
  land(id, effect) {
    const changeset = this.changesets.get(id)
    if (!changeset) throw new Broken('Only what was sent lands', `${id} has ${describe(effect)}`)
    const { name, agent, edits, view } = changeset
    if (changeset.effect) throw new Broken('A changeset lands once', `${name} has landed again`)
    if (['discarded', 'rejected', 'superseded'].includes(view.status))
      throw new Broken('Work that was given up does not land', `${name} was ${view.status}`)
    for (const change of effect) {
      const details = `${name} of ${agent} has ${describe([change])} in ${change.file}`
      const isTwice = this.branch.has(change.line) || effect.find(({ line }) => line === change.line) !== change
      if (change.adds && isTwice) throw new Broken('A line is on the branch once', details)
      if (edits.some(({ line, adds }) => line === change.line && adds === change.adds)) continue
      if (!isEdited(change.line)) throw new Broken('A land damages no file', details)
      const rule = change.adds ? 'A removed line does not return' : "No land undoes another's change"
      throw new Broken(rule, `${details}, which ${agent} did not ask for`)
    }
    this.move(effect)
    changeset.effect = effect
    this.#requireWhole(changeset)
  }

  /** The edits of a changeset that are neither on the branch nor on their way in another. */
  leftOut(changeset) {
    const others = this.withStatus('waiting', 'stopped', 'conflict').filter((other) => other !== changeset)
    return changeset.edits.filter((edit) => !edit.met && !others.some(({ edits }) => edits.includes(edit)))
  }

  #requireWhole({ name, agent, edits }) {
    const missing = edits.filter((edit) => !edit.met)
    if (missing.length > 0)
      throw new Broken(
        'A landed changeset is whole',
        `${name} of ${agent} has landed without ${describe([missing[0]])}`,
      )
    for (const edit of edits) edit.landed = true
  }
}
