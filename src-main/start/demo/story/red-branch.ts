import type { BranchHealth } from '@shared/checks'
import { MODEL, TOKEN } from '../cast'
import { check, type Scene, type Step } from '../scene'

/** The health of main, once its checks have judged its present head. */
async function settledHealth(scene: Scene): Promise<BranchHealth> {
  const head = await scene.git('rev-parse', 'main')
  const isSettled = ({ checks }: BranchHealth): boolean => checks.some((one) => one.commit === head && !one.narrowing)
  return scene.until('the check of main', async () =>
    (await scene.operator.request('checks.branches', {})).find(isSettled),
  )
}

export const RED_BRANCH: readonly Step[] = [
  {
    caption: 'bo lands its rename in token.ts. cy, still at work there, hears which commit it was.',
    claim: 'eli hears that its duplicate landed; cy hears which commit changed its file.',
    async play(scene) {
      check(!(await settledHealth(scene)).red, 'main was red before bo landed.')
      await scene.land('bo')
      await scene.agent('cy').read()
      await scene.showCall('cy', 'read_file')
      const duplicate = scene
        .agent('eli')
        .heardOf('dee')
        .find(({ level }) => level === 'landed')
      check(duplicate?.by === 'task_key', 'eli did not hear that its duplicate landed.')
      const change = scene
        .agent('cy')
        .heardOf('bo')
        .find(({ level }) => level === 'landed')
      const commit = await scene.git('log', '-1', '--format=%H', 'main', '--', TOKEN)
      check(change?.commit === commit, 'cy did not hear which commit changed token.ts.')
    },
  },
  {
    caption:
      'fay joins late. One call tells it who owns token.ts, who changed it last, who is in it, and that main is red.',
    claim: "fay's first call gives owners, the last change with its agent and model, and live work, related work last.",
    async play(scene) {
      check((await settledHealth(scene)).red, "bo's land left main green.")
      // A busy host leaves slow parts out of a pack, and has them ready for the next one.
      await scene.until('a whole context pack', async () => {
        const { context } = await scene.agent('bo').call('context', { paths: [TOKEN] })
        return context?.omitted.length === 0
      })
      const fay = scene.agent('fay')
      await fay.start()
      await scene.showCall('fay', 'task_start')
      const { owners, history, in_flight } = fay.started.context
      check(owners[0]?.owners.includes('shop/security'), 'The owners of token.ts are missing.')
      const [last] = history
      check(last && last.commit === scene.agent('bo').commit, "The last change is not bo's commit.")
      check(last.agent === 'bo' && last.untrusted.model === MODEL, 'The last change lacks its agent or its model.')
      const work = in_flight.map(({ agent, via }) => (via ? `${agent} (${via})` : agent)).join(', ')
      check(work === 'cy, ada (related)', `The live work was: ${work || 'none'}.`)
    },
  },
  {
    // After fay's start, so that a presenter who presses the Revert on show spoils nothing.
    caption: "bo's rename merged cleanly, but session.ts still imports the old name. The check found it, and names bo.",
    async play(scene) {
      const { checks } = await settledHealth(scene)
      scene.show({ kind: 'check', id: checks[0]?.call ?? '' })
    },
  },
  {
    caption: "The operator reverts bo's changeset, as a new commit through the same queue. main is green again.",
    claim: "bo's land turns a check red, fay's pack names bo as the suspect, and a revert turns it green.",
    async play(scene) {
      const [health] = scene.agent('fay').started.context.ref_health
      const suspects = health?.suspects.map(({ agent }) => agent).join(', ')
      check(health?.red && suspects === 'bo', `fay's pack suspects ${suspects || 'nobody'}.`)
      const changeset = scene.agent('bo').lands[0]?.changeset ?? ''
      scene.show({ kind: 'changeset', id: changeset })
      // A presenter may have pressed Revert already.
      if ((await scene.operator.request('changesets.get', { changeset })).status === 'landed')
        await scene.operator.request('changesets.revert', { changesets: [changeset], reason: 'It broke session.ts' })
      await scene.queueIsEmpty()
      check((await scene.git('show', `main:${TOKEN}`)).includes('verifyToken'), "main still holds bo's rename.")
      check(!(await settledHealth(scene)).red, 'main is still red.')
    },
  },
  {
    caption: 'ada, cy and fay have each heard what concerns them, so they catch up with main and land unhindered.',
    async play(scene) {
      scene.show({ view: 'changesets' })
      for (const name of ['ada', 'cy', 'fay'] as const) {
        await scene.agent(name).call('task_sync')
        await scene.land(name)
      }
    },
  },
]
