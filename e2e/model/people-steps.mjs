import { applied } from './lines.mjs'
import { describe } from './model.mjs'

// Each step is `[weight, is it possible?, take it]`, and gets the world.

const REVERTED_AMONG = 2
const needsReview = ({ view }) =>
  view.waiting_for === 'review' && !view.reviews?.some(({ revision }) => revision === view.revision)
const inReview = ({ model }) => model.withStatus('waiting').filter(needsReview)
const stopped = ({ model }) => model.withStatus('stopped')
const open = ({ model }) => model.withStatus('waiting', 'stopped', 'conflict', 'failed')
const lastLanded = ({ model }) => model.withStatus('landed').slice(-REVERTED_AMONG)

export async function setPause(world, paused) {
  world.trace.add(paused ? 'pauses' : 'resumes')
  world.paused = paused
  await world.operator.request('pause.set', { paused })
}

/** A kill straight after a resume falls among the lands that were waiting. */
async function kill(world) {
  if (world.paused && world.chance(0.5)) await setPause(world, false)
  world.trace.add('kills the host and starts it again')
  world.kills++
  await world.kill()
  await world.start()
}

function decision(weight, verb, among, method, input) {
  const decide = async (world) => {
    const { id, name } = world.pick(among(world))
    world.trace.add(`${verb} ${name}`)
    await world.operator.request(method, { changeset: id, ...input })
  }
  return [weight, (world) => among(world).length > 0, decide]
}

async function revert(world) {
  const { model, operator, trace } = world
  const { id, name, effect } = world.pick(lastLanded(world))
  const edits = effect.map(({ file, line, adds }) => model.edit(file, line, !adds))
  trace.add(`reverts ${name}: ${describe(edits)}`)
  try {
    await operator.request('changesets.revert', { changesets: [id] })
  } catch (error) {
    if (error.code === 'nothing_to_land' && edits.every((edit) => edit.met)) return trace.add(error.code)
    throw error
  }
  const newest = await operator.request('changesets.list', { agent: 'operator', limit: 50 })
  const view = newest.find(({ reverts }) => reverts?.includes(id))
  trace.add(`${model.accept('operator', view, edits).name} ${view.status}`)
}

function followPerson(world) {
  const head = world.checkout.git('rev-parse', 'main')
  const effect = world.checkout.effectBetween(world.head, head)
  world.trace.add(describe(effect))
  world.model.move(effect)
  world.head = head
}

function commit(world) {
  const { checkout, trace } = world
  const edit = world.nextEdit('person', world.files(), (file) => checkout.read(file))
  trace.add(`commits ${edit.file}`)
  checkout.write(edit.file, applied(checkout.read(edit.file), edit))
  checkout.commit(`Step ${trace.length}`)
  followPerson(world)
}

function reset(world) {
  world.trace.add('drops the last commit')
  world.checkout.git('reset', '--quiet', '--hard', 'HEAD~')
  followPerson(world)
}

export const APPROVE = decision(9, 'approves', inReview, 'changesets.review', { verdict: 'approve' })

export const OPERATOR_STEPS = [
  [1.5, ({ paused }) => !paused, (world) => setPause(world, true)],
  [6, ({ paused }) => paused, (world) => setPause(world, false)],
  APPROVE,
  decision(1, 'rejects', inReview, 'changesets.review', { verdict: 'reject' }),
  decision(2, 'forces', stopped, 'changesets.force'),
  decision(2, 'discards', open, 'changesets.discard'),
  [5, (world) => lastLanded(world).length > 0, revert],
  [0.5, () => true, kill],
]

export const PERSON_STEPS = [
  [4, () => true, commit],
  [3, ({ head, root }) => head !== root, reset],
]
