import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { report, rounded } from './figures.mjs'
import { Rig, verifyLands } from './rig.mjs'

const LANDS = 20
const GATE_S = Number(process.env.BENCH_GATE_S ?? 30)
const AT_ONCE = [1, 4, 8]
// What a bad land costs depends on where it comes, so it comes a quarter, half and three quarters of the way.
const BAD_PLACES = [5, 10, 15]

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length

/** Resolves to the function that sends the lands. The gate gives its verdict only at its end. */
async function prepare(rig, atOnce, bad) {
  const name = `at-once-${atOnce}-bad-${bad}`
  const log = path.join(rig.root, `${name}.runs`)
  const command = ['sh', '-c', `echo >> '${log}'; sleep ${GATE_S}; ! grep -rq BROKEN src`]
  const settings = JSON.stringify({ gates_at_once: atOnce, checks: [{ name: 'test', gate: true, command }] })
  const dir = rig.repo(name, 208, { 'swarmdeck.yaml': settings })
  const agents = await (await rig.host(dir, 'node', '--trust')).agents(LANDS)

  const land = async (agent, index) => {
    await pause((index * 2 * GATE_S * 1000) / LANDS)
    const [content, expected] = index + 1 === bad ? ['BROKEN\n', 'failed_checks'] : ['fine\n', 'landed']
    const changes = [{ path: `src/land${index}.ts`, content }]
    const began = performance.now()
    let answer = await agent.call('commit_and_land', { message: `Land ${index}`, changes })
    while (answer.status === 'waiting')
      answer = await agent.call('changeset_status', { changeset: answer.changeset, wait_s: 45 })
    if (answer.status !== expected) throw new Error(`Land ${index} of ${name} ended as ${JSON.stringify(answer)}.`)
    return { ...answer, waitS: (performance.now() - began) / 1000 }
  }
  return async () => {
    const answers = await Promise.all(agents.map(land))
    const landed = answers.flatMap((answer) => (answer.landed ? [answer.changeset] : []))
    verifyLands(rig, dir, landed)
    return { atOnce, waitS: mean(answers.map(({ waitS }) => waitS)), runs: fs.readFileSync(log).length }
  }
}

/** All hosts run side by side, since their gates only sleep. */
export async function gates() {
  const results = await Rig.during(async (rig) => {
    const senders = []
    for (const bad of BAD_PLACES) for (const atOnce of AT_ONCE) senders.push(await prepare(rig, atOnce, bad))
    // Spread out, so that the hosts do not all work at the same moments.
    const gapMs = (2 * GATE_S * 1000) / LANDS / senders.length
    return Promise.all(senders.map((send, index) => pause(index * gapMs).then(send)))
  })
  const all = (atOnce, field) => results.filter((one) => one.atOnce === atOnce).map((one) => one[field])
  const figures = AT_ONCE.map((atOnce) => {
    const waits = all(atOnce, 'waitS')
    const share = rounded(mean(waits) / mean(all(1, 'waitS')))
    const each = `by place ${waits.map(rounded).join(', ')} s, in ${all(atOnce, 'runs').join(', ')} runs`
    return [`gates_at_once ${atOnce}`, `mean wait ${rounded(mean(waits))} s, ${share}x of one at a time (${each})`]
  })
  const label = `${LANDS} lands over ${2 * GATE_S} s behind a gate of ${GATE_S} s, the bad one in place ${BAD_PLACES.join(', ')}`
  report(label, Object.fromEntries(figures))
}
