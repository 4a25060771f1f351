import { z } from 'zod'
import type { TargetView } from '@shared/api/settings'
import { attempt, Failure } from '@shared/failure'
import { StateFile } from '../base/workspace/state-folder'
import { branchOf, type Targets } from './targets'

const lastFile = new StateFile(
  'targets.json',
  z.array(z.object({ project: z.string(), branch: z.string().optional(), before: z.string().optional() })),
)

/** Remembers where lands went, because the default target is whatever was checked out when the host started. */
export class LastTargets {
  constructor(
    private readonly stateDir: string,
    private readonly targets: Targets,
  ) {}

  /** `before` stays until the operator has seen it, however many hosts start meanwhile. */
  async list(): Promise<TargetView[]> {
    const known = new Map(lastFile.read(this.stateDir)?.map((last) => [last.project, last]))
    const projects = attempt(() => this.targets.projects())
    const views: TargetView[] = []
    // The calls that need a broken manifest say what is wrong with it.
    for (const project of projects instanceof Failure ? [] : projects) {
      const ref = await this.targets.refOf(project).catch(() => undefined)
      const branch = ref && branchOf(ref)
      const last = known.get(project.name)
      const before = last?.branch === branch ? last?.before : (last?.branch ?? last?.before)
      views.push({ project: project.name, branch, before: before === branch ? undefined : before })
    }
    return views
  }

  async remember(): Promise<void> {
    lastFile.write(this.stateDir, await this.list())
  }

  async markSeen(): Promise<void> {
    const seen = (await this.list()).map(({ project, branch }) => ({ project, branch }))
    lastFile.write(this.stateDir, seen)
  }
}
