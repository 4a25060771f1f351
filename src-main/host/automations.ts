import { HOST } from '@shared/events'
import { Automations } from '../supervision/automations/automations'
import { viewOf } from '../supervision/automations/lifecycle'
import { Runs } from '../supervision/automations/runs'
import { describeSchedule, nextTime, requiredSchedule } from '../supervision/automations/schedule'
import { Scheduler } from '../supervision/automations/scheduler'
import type { Launches } from '../supervision/launching/launches'
import { automationTools } from '../entry/tools/automations/automation-tools'
import type { Core } from './core'
import type { Part } from './part'

export function wireAutomations(core: Core, launches: Launches): Part {
  const automations = new Automations(core)
  const runs = new Runs(core.store)
  const scheduler = new Scheduler({
    automations,
    runs,
    pause: core.pause,
    log: core.log,
    launch: (id, order, signal) => launches.run(id, order, signal, { actor: HOST }),
  })
  core.settings.changed.listen(() => scheduler.wake())

  return {
    ...automationTools(automations, scheduler, core.root),
    handlers: {
      'automations.list': () => ({ enabled: automations.enabled, automations: automations.list().map(viewOf) }),
      'automations.preview': (timing) => {
        const schedule = requiredSchedule(timing, Date.now())
        return { schedule: describeSchedule(schedule), next_at: nextTime(schedule, Date.now()) }
      },
      'automations.create': (fields, { cause }) => viewOf(automations.create(fields, cause)),
      'automations.update': (fields, { cause }) => viewOf(automations.update(fields.automationId, fields, cause)),
      'automations.pause': ({ automationId }, { cause }) => ({ paused: automations.pause(automationId, cause) }),
      'automations.resume': ({ automationId }, { cause }) => viewOf(automations.resume(automationId, cause)),
      'automations.delete': async ({ automationId }, { cause }) => ({
        deleted: await scheduler.delete(automationId, cause),
      }),
      'automations.run': ({ automationId, wait }, { cause }) => {
        const { run, ended } = scheduler.runNow(automationId, cause)
        return wait ? ended : run
      },
      'automations.runs': ({ automationId }) => runs.of(automationId),
      'automations.output': ({ run }) => ({ output: runs.output(run) }),
    },
    start({ brief }) {
      scheduler.recover()
      if (!brief) scheduler.open()
    },
    close: () => scheduler.close(),
  }
}
