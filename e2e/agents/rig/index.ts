import { test as base } from '../../fixtures'
import type { Program } from './homes'
import { report } from './report'
import { Rig } from './rig'

export { expect, rows } from '../../fixtures'
export * from '../model/steps'

interface Fixtures {
  /** The agent program under test. Each test runs once for each. */
  program: Program
  /** The trusted `swarmdeck.yaml`. Set it with `test.use`. */
  settings: string
  /** Serves `repo`. For a window on the same host, call `open(repo.dir)`. */
  rig: Rig
}

export const test = base.extend<Fixtures>({
  program: ['claude', { option: true }],
  settings: ['automations: true\n', { option: true }],

  rig: async ({ box, repo, program, settings }, provide, info) => {
    const rig = new Rig(box, repo, program)
    await rig.start(settings)
    await provide(rig)
    if (info.status !== info.expectedStatus) await report(rig, info)
  },
})
