import { CLI, Rig } from '../bench/rig.mjs'
import { end, STEPS_WITH_WORKTREE, STEPS_WITHOUT_WORKTREE } from './agent-steps.mjs'
import { Broken } from './model.mjs'
import { APPROVE, OPERATOR_STEPS, PERSON_STEPS, setPause } from './people-steps.mjs'
import { checkBranch, checkRules } from './rules.mjs'
import { World } from './world.mjs'

const STEP_PATIENCE_MS = 60_000

/** Someone's next step, drawn by weight from all that are possible now. */
function draw(world) {
  const possible = (actor, steps, agent) =>
    steps
      .filter(([, isPossible]) => isPossible(world, agent))
      .map(([weight, , take]) => ({ weight, actor, take: () => take(world, agent) }))
  const steps = [
    ...world.agents.flatMap((agent) =>
      possible(agent.name, agent.usesWorktree ? STEPS_WITH_WORKTREE : STEPS_WITHOUT_WORKTREE, agent),
    ),
    ...possible('operator', OPERATOR_STEPS),
    ...possible('person', PERSON_STEPS),
  ]
  let weightLeft = steps.reduce((sum, { weight }) => sum + weight, 0)
  return steps.find(({ weight }) => world.chance(weight / ((weightLeft -= weight) + weight))) ?? steps.at(-1)
}

async function step(world, { actor, take }) {
  world.trace.begin(actor)
  let timer
  const stuck = new Promise((_, reject) => {
    const broken = () => reject(new Broken('The host goes on', `the step of ${actor} has not come to an end`))
    timer = setTimeout(broken, STEP_PATIENCE_MS)
  })
  const takeAndCheck = async () => {
    await take()
    await checkRules(world)
  }
  await Promise.race([takeAndCheck(), stuck]).finally(() => clearTimeout(timer))
}

/** Lets all that waits through, and ends every session. */
async function finish(world) {
  const [, canApprove, approve] = APPROVE
  await step(world, { actor: 'operator', take: () => setPause(world, false) })
  while (canApprove(world)) await step(world, { actor: 'operator', take: () => approve(world) })
  for (const agent of world.agents)
    if (agent.session) await step(world, { actor: agent.name, take: () => end(world, agent) })
  checkBranch(world)
  const [waiting] = world.model.withStatus('waiting')
  if (waiting) throw new Broken('What waits lands once nothing holds it', `${waiting.name} still waits`)
  const changes = world.checkout.git('status', '--porcelain')
  if (changes) throw new Broken("The person's checkout follows the branch", changes)
}

/**
 * Takes `steps` random steps against the build at `cli`. Of up to four `agents`, the first two use worktrees.
 * Resolves to the figures and the trace, with `reports` of the rules that broke.
 */
export function runModel({ seed, steps, agents, cli = CLI }) {
  return Rig.during(async (rig) => {
    const world = new World(rig, { cli, seed, agents })
    const { model, trace } = world
    try {
      await world.start()
      while (trace.length < steps) await step(world, draw(world))
      await finish(world)
    } catch (error) {
      world.report(error)
    }
    const count = (...statuses) => model.withStatus(...statuses).length
    const figures = {
      steps: trace.length,
      changesets: model.changesets.size,
      lands: count('landed', 'reverted'),
      reverted: count('reverted'),
      superseded: count('superseded'),
      kills: world.kills,
    }
    return { figures, reports: [...world.reports.values()], trace: trace.whole() }
  })
}
