import { createHash } from 'node:crypto'
import { Checkout } from './checkout.mjs'
import { applied, resolved, SHARED_FILES } from './lines.mjs'
import { Broken, describe } from './model.mjs'

// Each step is `[weight, is it possible?, take it]`, and gets the world and the agent.

const NOTHING = 'nothing_to_land'
const own = ({ model }, agent, ...statuses) => model.withStatus(...statuses).filter((one) => one.agent === agent.name)
const has =
  (...statuses) =>
  (world, agent) =>
    own(world, agent, ...statuses).length > 0
const filesOf = (edits) => [...new Set(edits.map(({ file }) => file))]
const filesHeld = (world, { copies }) => world.files().filter((file) => copies.get(file))
const wholeFile = (path, content) => (content ? { path, content } : { path, delete: true })

function record({ model, trace }, agent, answer, edits) {
  if (!answer.status) return trace.add(answer.error.code)
  trace.add(`${model.accept(agent.name, answer, edits).name} ${answer.status} ${answer.waiting_for ?? ''}`.trim())
}

async function send(world, agent, args, edits, refusals = []) {
  const done = world.chance(0.25)
  if (done) world.trace.add('done')
  const request = { message: `Step ${world.trace.length}`, done, ...args }
  let answer = await agent.call('commit_and_land', request, [NOTHING, ...refusals])
  // A copy with lines taken out can look like an older version that the agent read. The answer then says so.
  const isTakenForOlder = (file) =>
    args.changes && (answer.error?.code === NOTHING || answer.merged_from_older?.includes(file))
  for (const edit of edits) if (!edit.adds && isTakenForOlder(edit.file)) world.model.excuse(edit)
  const unmet = edits.filter((edit) => !edit.met)
  if (answer.error?.code === NOTHING && unmet.length > 0)
    throw new Broken('An edit is not taken for nothing', `${agent.name} cannot land ${describe(unmet)}`)
  if (answer.status === 'stopped' && world.chance(0.8))
    answer = await agent.call('commit_and_land', { changeset: answer.changeset, force: true })
  record(world, agent, answer, edits)
}

/** A live session is resumed. Tasks have unlike titles, so that none passes for a duplicate. */
async function start(world, agent) {
  world.trace.add(agent.session ? 'starts its task again' : 'starts a task')
  if (!agent.session) agent.task = createHash('sha1').update(`${world.trace.length}`).digest('hex')
  const { worktree } = await agent.call('task_start', { task: agent.task, worktree: agent.usesWorktree })
  if (worktree) agent.worktree = new Checkout(world.rig, worktree)
}

async function sync({ trace }, agent) {
  trace.add('syncs')
  const { conflicts = [] } = await agent.call('task_sync')
  if (conflicts.length === 0) return
  trace.add(`resolves ${conflicts.map(({ path }) => path).join(', ')}`)
  for (const { path } of conflicts) agent.worktree.write(path, resolved(agent.worktree.read(path)))
  await agent.call('overlaps')
}

export async function end({ trace }, agent) {
  trace.add('ends its task')
  await agent.call('task_end')
}

async function force(world, agent) {
  const { id, name } = world.pick(own(world, agent, 'stopped'))
  world.trace.add(`forces ${name}`)
  record(world, agent, await agent.call('commit_and_land', { changeset: id, force: true }), [])
}

async function withdraw(world, agent) {
  const { id, name } = world.pick(own(world, agent, 'waiting', 'stopped', 'conflict', 'failed'))
  world.trace.add(`withdraws ${name}`)
  await agent.call('withdraw', { changeset: id })
}

async function resolve(world, agent) {
  const { id, name, view } = world.pick(own(world, agent, 'conflict'))
  const files = view.conflicts.map(({ path }) => path)
  world.trace.add(`resolves ${files.join(', ')} in ${name}`)
  const resolutions = []
  for (const path of files)
    resolutions.push(wholeFile(path, resolved((await agent.call('read_file', { path, changeset: id })).content)))
  if (!agent.usesWorktree) agent.forget(files)
  record(world, agent, await agent.call('resolve_and_land', { changeset: id, resolutions }, [NOTHING]), [])
}

async function read(world, agent) {
  const path = world.pick(world.files())
  const { content, error } = await agent.call('read_file', { path }, ['not_found'])
  world.trace.add(`reads ${path}${error ? ', which its base lacks' : ''}`)
  agent.forget([path])
  if (content) agent.copies.set(path, content)
}

function editCopy(world, agent) {
  const copyOf = (file) => agent.copies.get(file) ?? ''
  const edit = world.nextEdit(agent.name, filesHeld(world, agent), copyOf)
  world.trace.add(`edits its copy of ${edit.file}: ${describe([edit])}`)
  agent.copies.set(edit.file, applied(copyOf(edit.file), edit))
  agent.edits.push(edit)
}

function sendCopies(world, agent) {
  const edited = filesOf(agent.unlanded())
  const files = world.chance(0.6) ? edited : [world.pick(edited)]
  const edits = agent.unlanded(files)
  world.trace.add(`sends ${files.join(', ')} whole: ${describe(edits)}`)
  const changes = files.map((file) => wholeFile(file, agent.copies.get(file)))
  const deletes = changes.some((change) => change.delete)
  // Of two versions that an agent sends of the same lines, the later is meant.
  const overruled = own(world, agent, 'waiting')
    .flatMap((changeset) => changeset.edits)
    .filter((edit) => edit.adds && !edit.met && files.includes(edit.file) && !edits.includes(edit))
    .map(({ file, line }) => world.model.edit(file, line, false))
  return send(world, agent, { changes }, [...edits, ...overruled], deletes ? ['bad_change'] : [])
}

function sendReplacements(world, agent) {
  const files = new Set([world.pick(SHARED_FILES), ...(world.chance(0.5) ? [world.pick(SHARED_FILES)] : [])])
  const edits = [...files].map((file) => world.addition(agent.name, file))
  world.trace.add(`sends replacements: ${describe(edits)}`)
  const changes = edits.map(({ file, line }) => {
    const old = `${line.split(' ')[0]} end\n`
    return { path: file, replace: [{ old, new: `${line}\n${old}` }] }
  })
  return send(world, agent, { changes }, edits)
}

async function editWorktree(world, agent) {
  const { worktree } = agent
  const edit = world.nextEdit(agent.name, world.files(), (file) => worktree.read(file))
  world.trace.add(`edits ${edit.file}: ${describe([edit])}`)
  worktree.write(edit.file, applied(worktree.read(edit.file), edit))
  agent.edits.push(edit)
  // The host looks at the worktree now. Left to its watcher, later stops would go by the clock and not by the seed.
  await agent.call('overlaps')
}

function commit({ trace }, { worktree }) {
  trace.add('commits in its worktree')
  worktree.commit(`Step ${trace.length}`)
}

function landWorktree(world, agent) {
  const paths = agent.unlanded().length > 0 && world.chance(0.25) ? [world.pick(filesOf(agent.unlanded()))] : undefined
  const edits = agent.unlanded(paths)
  world.trace.add(`lands ${paths?.[0] ?? 'all'} of its worktree: ${describe(edits)}`)
  return send(world, agent, { paths }, edits)
}

const always = () => true
const inSession = (_, agent) => agent.session !== undefined
const hasEdits = (_, agent) => agent.unlanded().length > 0

const STEPS_OF_ALL = [
  [4, has('stopped'), force],
  [1, has('waiting', 'stopped', 'conflict', 'failed'), withdraw],
  [5, has('conflict'), resolve],
  [1, (_, { session, task }) => session && session.task === task, start],
  [1, inSession, end],
]

export const STEPS_WITHOUT_WORKTREE = [
  ...STEPS_OF_ALL,
  [4, (_, agent) => !agent.session, start],
  [2, inSession, sync],
  [10, always, read],
  [14, (world, agent) => filesHeld(world, agent).length > 0, editCopy],
  [7, hasEdits, sendCopies],
  [3, always, sendReplacements],
]

export const STEPS_WITH_WORKTREE = [
  ...STEPS_OF_ALL,
  [10, (_, agent) => !agent.session, start],
  [3, inSession, sync],
  [5, (world, agent) => inSession(world, agent) && has('waiting')(world, agent), sync],
  [9, inSession, editWorktree],
  [2, hasEdits, commit],
  [4, hasEdits, landWorktree],
  [1, inSession, landWorktree],
]
