import { z } from 'zod'
import { type ErrorInfo, Failure } from '@shared/failure'
import { stateOf, titleOf } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import { fitPage } from '../../../projects/history/page'
import type { Places } from '../../../projects/history/places'
import { projectTasks } from '../../../landing/knowledge/project-tasks'
import type { TaskStatus } from '../../../landing/knowledge/status-words'
import type { Workspace } from '../../../base/workspace/workspace'
import { defineTool, type Tool } from '../tool'

export function tasksAggregateTool(workspace: Workspace, sessions: Sessions, places: Places): Tool {
  return defineTool({
    name: 'tasks_aggregate',
    description: "List the live sessions, and the tasks in each project's STATUS.md.",
    toolset: 'knowledge',
    effect: 'reads',
    fetches: 'when_stale',
    expensive: true,
    input: z.strictObject({
      offset: z.number().int().min(0).optional().describe('The last next_offset.'),
    }),
    summarize: () => '',
    async run({ offset = 0 }) {
      const tasks: object[] = []
      const counts: Record<TaskStatus, number> = { todo: 0, in_progress: 0, blocked: 0, done: 0, cancelled: 0 }
      const errors: (ErrorInfo & { project: string })[] = []
      for (const { name: project } of workspace.listedWithRoot()) {
        try {
          const { file, tasks: found = [] } = (await projectTasks(await places.project(project, places.atHead()))) ?? {}
          for (const { status, line, ...untrusted } of found) {
            counts[status]++
            tasks.push({ project, file, line, status, untrusted })
          }
        } catch (error) {
          if (!(error instanceof Failure)) throw error
          errors.push({ project, ...error.info() })
        }
      }
      const live = [...sessions.live()].map((session) => ({
        session: session.id,
        agent: session.agent,
        state: stateOf(session),
        projects: session.projects.length > 3 ? undefined : session.projects,
        untrusted: { title: titleOf(session.task), task_key: session.taskKey },
      }))
      // Side by side, so that a crowd of sessions leaves room for tasks on the first page.
      const rows = Array.from({ length: Math.max(live.length, tasks.length) - offset }, (_, index) => [
        live[offset + index],
        tasks[offset + index],
      ])
      const end = offset + fitPage(rows, 80).length
      return {
        data: {
          summary: { sessions: live.length, ...counts },
          ...(errors.length > 0 && { errors }),
          sessions: live.slice(offset, end),
          tasks: tasks.slice(offset, end),
          ...(end < offset + rows.length && { truncated: true, next_offset: end }),
        },
      }
    },
  })
}
