import { expect, test } from 'vitest'
import { resolved } from './lines.mjs'
import { Model } from './model.mjs'

const [OLD, NEW] = ['a1 #1 bo', 'a2 #2 ada']
const change = (line, adds) => ({ file: 'a.md', line, adds })

/** The branch has bo's line, and ada has sent hers. */
function sent(status = 'waiting') {
  const model = new Model()
  model.move([change(OLD, true)])
  model.accept('ada', { changeset: 'id', status }, [model.edit('a.md', NEW, true)])
  return model
}

test('a land of just what was sent passes, but only once', () => {
  const model = sent()
  model.land('id', [change(NEW, true)])
  expect([...model.branch.keys()]).toEqual([OLD, NEW])
  expect(() => model.land('id', [])).toThrow('A changeset lands once')
})

test.for([
  ['A landed changeset is whole', []],
  ["No land undoes another's change", [change(NEW, true), change(OLD, false)]],
  ['A removed line does not return', [change(NEW, true), change('a3 #3 cy', true)]],
  ['A line is on the branch once', [change(NEW, true), change(OLD, true)]],
  ['A line is on the branch once', [change(NEW, true), change(NEW, true)]],
  ['A land damages no file', [change(NEW, true), change('=======', true)]],
])('a land can break the rule: %s', ([rule, effect]) => {
  expect(() => sent().land('id', effect)).toThrow(rule)
})

test('a land of work that was given up, or never sent, breaks a rule', () => {
  expect(() => sent('discarded').land('id', [change(NEW, true)])).toThrow('given up')
  expect(() => sent().land('other', [])).toThrow('Only what was sent lands')
})

test("a resolution keeps both sides' additions and removals", () => {
  const marked =
    '<<<<<<< ours\na1 #1\na1 #10\n||||||| base\na1 #1\na1 #2\n=======\na1 #2\na1 #9\n>>>>>>> theirs\na1 end\n'
  expect(resolved(marked)).toBe('a1 #9\na1 #10\na1 end\n')
})
