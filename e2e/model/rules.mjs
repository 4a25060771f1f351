import { setTimeout as pause } from 'node:timers/promises'
import { linesOf } from './lines.mjs'
import { Broken, describe } from './model.mjs'

const OPEN = ['queued', 'waiting', 'stopped', 'conflict', 'failed']
const LANDED = ['landed', 'reverted']
const LOOK_MS = 5

/** The open changesets, once none of them is on its way through the queue. */
async function openAtRest({ operator, paused }) {
  const atRestFor = ['review', ...(paused ? ['pause'] : [])]
  const isMoving = ({ status, waiting_for: reason, behind }, _, views) => {
    const isStillBehind = (ahead) => ahead.changeset === behind && ahead.waiting_for === reason
    const isHeld = atRestFor.includes(reason) && (!behind || views.some(isStillBehind))
    return status === 'queued' || (status === 'waiting' && !isHeld)
  }
  for (;;) {
    const views = await operator.request('changesets.list', { statuses: OPEN })
    if (!views.some(isMoving)) return views
    await pause(LOOK_MS)
  }
}

/** Judges every commit that has reached the branch since the last look. */
export function checkBranch(world) {
  for (const { commit, changeset, effect } of world.checkout.landsSince(world.head)) {
    const name = world.model.changesets.get(changeset)?.name
    world.trace.add(`${name} is on the branch with ${describe(effect)}`)
    world.model.land(changeset, effect)
    world.head = commit
  }
}

/** Brings each changeset's view up to date. Answers with those whose status changed with no call of their own. */
async function refreshViews(world) {
  const { model, operator, trace } = world
  const open = new Map((await openAtRest(world)).map((view) => [view.changeset, view]))
  const changed = []
  for (const changeset of model.withStatus(...OPEN)) {
    const view = open.get(changeset.id) ?? (await operator.request('changesets.get', { changeset: changeset.id }))
    if (view.status !== changeset.view.status) {
      changed.push(changeset)
      trace.add(`${changeset.name} ${view.status}`)
    }
    changeset.view = view
  }
  return changed
}

async function checkLands(world) {
  const { model, agents } = world
  const landed = model.withStatus(...LANDED).filter(({ effect }) => !effect)
  if (landed.length > 0) checkBranch(world)
  for (const changeset of landed) {
    const { id, name, agent, view } = changeset
    if (!changeset.effect) throw new Broken('"landed" is true', `${name} of ${agent} is not on the branch`)
    // This waits until the worktree has followed its land.
    const worker = agents.find((one) => one.name === agent && one.worktree)
    await worker?.call('changeset_status', { changeset: id, wait_s: 45 })
    for (const original of view.reverts?.map((one) => model.changesets.get(one)) ?? []) {
      original.view.status = 'reverted'
      // An agent that sent its old copy again would mean to bring the work back.
      agents.find((one) => one.name === original.agent && !one.usesWorktree)?.forget(original.view.files_changed)
    }
  }
}

/** Nothing here goes wrong with git or the disk, so a land fails only if the branch has its changes already. */
function checkFailures({ model }) {
  for (const { name, view, edits } of model.withStatus('failed'))
    if (view.error.code !== 'nothing_to_land' || edits.some((edit) => !edit.met))
      throw new Broken('No land fails without cause', `${name} with ${describe(edits)}: ${view.error.message}`)
}

async function checkTold(world, changeset) {
  const { model, agents } = world
  const { id, name, view } = changeset
  const agent = agents.find((one) => one.name === changeset.agent)
  const lost = model.leftOut(changeset)
  if (!agent || view.status === 'waiting' || lost.length === 0 || (await agent.hearsOf(id))) return
  const details = `${name} is ${view.status} with ${describe([lost[0]])}, and no answer to ${agent.name} names it`
  // The model is still true after this, so the run goes on and may find a fault of another kind.
  world.report(new Broken('Accepted work lands, or its agent is told', details))
}

/** Each unlanded edit is in the worktree, or under the saved ref once the session has ended. */
function checkKept({ checkout }, agent, live) {
  const saved = `refs/swarmdeck/saved/${agent.session?.session}`
  const inSaved = (file) => (checkout.git('for-each-ref', saved) ? savedText(checkout, saved, file) : '')
  const isKept = ({ file, line, adds }) =>
    linesOf(live ? agent.worktree.read(file) : inSaved(file)).includes(line) === adds
  const lost = agent.unlanded().filter((edit) => !edit.met && !isKept(edit))
  const place = live ? 'worktree' : 'saved ref'
  if (lost.length > 0)
    throw new Broken('An unlanded edit is kept', `the ${place} of ${agent.name} lacks ${describe([lost[0]])}`)
}

function savedText(checkout, ref, file) {
  return checkout.git('ls-tree', ref, file) && checkout.git('show', `${ref}:${file}`)
}

/** Waits until the host has done all that the last step set off, and throws if a rule is broken. */
export async function checkRules(world) {
  const changed = await refreshViews(world)
  await checkLands(world)
  checkFailures(world)
  for (const changeset of changed) await checkTold(world, changeset)
  const sessions = await world.operator.request('sessions.list', { limit: world.agents.length + 1 })
  for (const agent of world.agents) {
    const live = sessions.find((one) => one.agent === agent.name && one.ended_at === undefined)
    if (agent.worktree) checkKept(world, agent, live)
    if (agent.worktree && !live) Object.assign(agent, { worktree: undefined, edits: [] })
    agent.session = live
    agent.heardOf.clear()
  }
}
