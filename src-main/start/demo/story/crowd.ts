import { ALONE } from '../cast'
import { check, type Step } from '../scene'

export const CROWD: readonly Step[] = [
  {
    caption: 'Ten agents that work alone land at the same time, and so do rex and sol, side by side in src/api.',
    claim: 'Those who work alone land at the same time and hear nothing above near; rex and sol hear only near.',
    async play(scene) {
      scene.show({ view: 'calls' })
      const crowd = [...ALONE, 'rex', 'sol'] as const
      await scene.together(crowd, (agent) => agent.read())
      await scene.together(crowd, ({ name }) => scene.land(name))
      for (const { name, heard, role } of crowd.map((name) => scene.agent(name))) {
        const loud = heard.find(({ level }) => level !== 'near')
        check(!loud, `${name} heard "${loud?.level}" of ${loud?.agent}.`)
        check((await scene.git('show', `main:${role.path}`)).includes(role.edit.new), `main lacks ${name}'s edit.`)
      }
      check(scene.agent('rex').heardOf('sol').length > 0, 'rex did not hear of sol.')
      check(scene.agent('sol').heardOf('rex').length > 0, 'sol did not hear of rex.')
    },
  },
]
