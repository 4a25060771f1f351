import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { gitText } from '../../../base/git/run'
import { SHIPPING } from '../cast'
import { check, type Step } from '../scene'
import type { ScriptedAgent } from '../scripted-agent'

const PAIR = ['gus', 'hal'] as const
const BOTH_EDITS = "  return orderCents >= 5000 ? 0 : country === 'DE' ? 495 : 995\n"
const MARKED_HUNK = /^<{7} .*^>{7} [^\n]*\n/ms
const syncSchema = z.object({ conflicts: z.array(z.unknown()) })

function worktreeOf({ name, started }: ScriptedAgent): string {
  check(started.worktree, `${name} was given no worktree.`)
  return started.worktree
}

function editShipping(agent: ScriptedAgent, old: string | RegExp, replacement: string): void {
  const file = path.join(worktreeOf(agent), SHIPPING)
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(old, replacement))
}

export const WORKTREES: readonly Step[] = [
  {
    caption: 'gus and hal edit the same line, each in its own worktree. Both are warned before either commits.',
    async play(scene) {
      await scene.together(PAIR, (agent) => agent.start())
      scene.showOverlap(...PAIR)
      const agents = PAIR.map((name) => scene.agent(name))
      for (const agent of agents) editShipping(agent, agent.role.edit.old, agent.role.edit.new)
      await scene.until('the conflict to be seen', async () => {
        const { pairs } = await scene.operator.request('overlaps.list', {})
        return pairs.some(({ level }) => level === 'conflict')
      })
      for (const agent of agents) {
        await agent.call('log', { path: SHIPPING })
        check(
          agent.heard.some(({ level }) => level === 'conflict'),
          `${agent.name} was not warned.`,
        )
        const head = await gitText(worktreeOf(agent), ['rev-parse', 'HEAD'])
        check(head === agent.started.base, `${agent.name} has committed already.`)
      }
    },
  },
  {
    caption: 'gus lands. hal syncs its worktree, mends the marked line so that both rules hold, and lands too.',
    claim:
      'Two agents editing the same lines in worktrees are warned before either commits, and the conflict is resolved.',
    async play(scene) {
      const hal = scene.agent('hal')
      await scene.land('gus')
      const { conflicts } = syncSchema.parse(await hal.call('task_sync'))
      check(conflicts.length === 1, `hal's sync marked ${conflicts.length} files.`)
      editShipping(hal, MARKED_HUNK, BOTH_EDITS)
      scene.show({ kind: 'changeset', id: await scene.land('hal') })
      const shipping = await scene.git('show', `main:${SHIPPING}`)
      check(shipping.includes(BOTH_EDITS) && !shipping.includes('<<<'), 'main does not hold the mended line.')
    },
  },
]
