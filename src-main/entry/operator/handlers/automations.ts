import type { Run } from '@shared/automations'
import type { Automations } from '../../../supervision/automations/automations'
import { viewOf } from '../../../supervision/automations/lifecycle'
import type { Runs } from '../../../supervision/automations/runs'
import { describeSchedule, nextTime, requiredSchedule } from '../../../supervision/automations/schedule'
import type { Scheduler } from '../../../supervision/automations/scheduler'
import type { TaskParts } from '../../../supervision/tasks/parts'
import type { Handlers } from '../dispatcher'

interface Needs {
  automations: Automations
  scheduler: Scheduler
  runs: Runs
  tasks: TaskParts
}

export function automationHandlers({ automations, scheduler, runs, tasks }: Needs): Handlers {
  const withTask = <Shown extends Run>(run: Shown): Shown => {
    const owner = tasks.records.ownerOf(run.launch)
    if (!owner) return run
    const { task, status, why } = tasks.board.row(owner.id)
    return { ...run, task: { task, status, why } }
  }
  return {
    'automations.list': () => ({ enabled: automations.enabled, automations: automations.list().map(viewOf) }),
    'automations.preview': (timing) => {
      const schedule = requiredSchedule(timing, Date.now())
      return { schedule: describeSchedule(schedule), next_at: nextTime(schedule, Date.now()) }
    },
    'automations.zone': () => ({ zone: Intl.DateTimeFormat().resolvedOptions().timeZone }),
    'automations.create': (fields, { cause }) => viewOf(automations.create(fields, cause)),
    'automations.update': (fields, { cause }) => viewOf(automations.update(fields.automationId, fields, cause)),
    'automations.pause': ({ automationId }, { cause }) => ({ paused: automations.pause(automationId, cause) }),
    'automations.resume': ({ automationId }, { cause }) => viewOf(automations.resume(automationId, cause)),
    'automations.delete': async ({ automationId }, { cause }) => ({
      deleted: await scheduler.delete(automationId, cause),
    }),
    'automations.run': async ({ automationId, wait, unless_paused }, { cause }) => {
      const { run, ended } = scheduler.runNow(automationId, cause, unless_paused)
      if (!wait) return withTask(run)
      const ran = await ended
      await tasks.settlement.saved(tasks.records.ownerOf(ran.launch))
      return withTask(ran)
    },
    'automations.runs': ({ automationId }) => runs.of(automationId).map(withTask),
    'automations.output': ({ run }) => ({ output: runs.output(run) }),
  }
}
