import type { Automations } from '../../../supervision/automations/automations'
import { viewOf } from '../../../supervision/automations/lifecycle'
import type { Runs } from '../../../supervision/automations/runs'
import { describeSchedule, nextTime, requiredSchedule } from '../../../supervision/automations/schedule'
import type { Scheduler } from '../../../supervision/automations/scheduler'
import type { Handlers } from '../dispatcher'

export function automationHandlers(automations: Automations, scheduler: Scheduler, runs: Runs): Handlers {
  return {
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
  }
}
