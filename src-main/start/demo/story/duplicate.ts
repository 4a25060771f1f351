import type { ChangesetView } from '@shared/changesets'
import { TICKET } from '../cast'
import { check, type Scene, type Step } from '../scene'

function deesChangeset(scene: Scene): Promise<ChangesetView> {
  return scene.operator.request('changesets.get', { changeset: scene.agent('dee').lands[0]?.changeset ?? '' })
}

export const DUPLICATE: readonly Step[] = [
  {
    caption: `dee takes ticket ${TICKET}. A moment later eli takes it too, in another file. Git would never notice.`,
    claim: 'eli is told at its start that dee has the task, and is told only once.',
    async play(scene) {
      const [dee, eli] = [scene.agent('dee'), scene.agent('eli')]
      await dee.start()
      await dee.read()
      await eli.start()
      scene.showOverlap('dee', 'eli')
      await eli.read()
      await eli.call('log', { path: 'src/billing' })
      const [duplicate] = eli.started.context.duplicates
      check(duplicate?.agent === 'dee' && duplicate.by === 'task_key', "eli's first answer did not name dee.")
      check(eli.heardOf('dee').length === 1, `eli was told ${eli.heardOf('dee').length} times.`)
    },
  },
  {
    caption: 'dee was first, so it has not heard of eli. Its land is stopped, and so is a plain retry.',
    claim: 'dee is stopped at its land, and main does not move. A plain retry stops again.',
    async play(scene) {
      const dee = scene.agent('dee')
      const head = await scene.git('rev-parse', 'main')
      for (const attempt of ['land', 'retry']) {
        const { status, stopped_by } = await dee.land()
        check(status === 'stopped', `dee's ${attempt} was answered with "${status}".`)
        check(stopped_by?.[0]?.agent === 'eli', `dee's ${attempt} was not stopped by eli.`)
      }
      check((await scene.git('rev-parse', 'main')) === head, 'main has moved.')
      scene.show({ kind: 'changeset', id: (await deesChangeset(scene)).changeset })
    },
  },
  {
    caption: "The operator has read both sides, and forces dee's land.",
    claim: 'Force lands that same changeset.',
    cue: {
      prompt: "press Force land on dee's changeset.",
      isTaken: async (scene) => !['stopped', 'queued'].includes((await deesChangeset(scene)).status),
    },
    async play(scene) {
      const { changeset, status } = await deesChangeset(scene)
      scene.show({ kind: 'changeset', id: changeset })
      if (status === 'stopped') await scene.operator.request('changesets.force', { changeset, reason: 'dee was first' })
      await scene.queueIsEmpty()
      const all = await scene.operator.request('changesets.list', { agent: 'dee' })
      check(all.length === 1, `dee has ${all.length} changesets.`)
      check(all[0]?.landed && all[0].forced, `dee's changeset is ${all[0]?.status}.`)
      const head = await scene.git('log', '-1', '--format=%an%n%B', 'main')
      check(head.startsWith('dee\n') && head.includes(changeset), "The head of main is not dee's changeset.")
    },
  },
  {
    caption: `eli's next result says that ${TICKET} has landed, so eli drops the task.`,
    async play(scene) {
      const eli = scene.agent('eli')
      await eli.read()
      await eli.call('task_end')
      await scene.showCall('eli', 'read_file')
    },
  },
]
