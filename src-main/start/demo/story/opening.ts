import { whoSchema } from '@shared/answers'
import { ALONE } from '../cast'
import { check, type Step } from '../scene'

export const OPENING: readonly Step[] = [
  {
    caption:
      'Twenty scripted agents connect, each an MCP client with its own token. Twelve start work around the shop.',
    async play(scene) {
      scene.show({ view: 'overview' })
      await scene.connect()
      await scene.together([...ALONE, 'rex', 'sol'], (agent) => agent.start())
    },
  },
  {
    caption: 'ada, bo and cy start in src/auth. ada asks who is there.',
    claim: 'Asking who is in src/auth gives ada, bo and cy.',
    async play(scene) {
      for (const name of ['ada', 'bo', 'cy'] as const) await scene.agent(name).start()
      const { sessions } = whoSchema.parse(await scene.agent('ada').call('who', { path: 'src/auth' }))
      await scene.showCall('ada', 'who')
      const there = sessions.map(({ agent }) => agent).sort()
      check(there.join() === 'ada,bo,cy', `The answer was: ${there.join(', ') || 'nobody'}.`)
    },
  },
  {
    caption: 'bo has claimed token.ts, and cy wants it too. Neither asked: the news rides on their next result.',
    claim: 'bo and cy hear of each other before either lands.',
    async play(scene) {
      scene.showOverlap('bo', 'cy')
      await scene.together(['bo', 'cy'], (agent) => agent.read())
      check(scene.agent('cy').heardOf('bo')[0]?.level === 'claimed', "cy did not hear of bo's claim.")
      check(scene.agent('bo').heardOf('cy')[0]?.level === 'same_file', 'bo did not hear of cy.')
      check((await scene.git('log', '--grep=^Swarmdeck-Changeset:', 'main')) === '', 'Something has landed already.')
    },
  },
]
