import { z } from 'zod'
import { runInOrder, runTask } from '../../../projects/repos/build'
import { commandFor, detectBuildSystems } from '../../../projects/repos/build-systems'
import type { Work } from '../../../projects/repos/fan-out'
import { dependenciesOf } from '../../../projects/repos/order'
import type { Tool } from '../tool'
import { byProjectOrTag, byTag, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

const detect: Work<object> = ({ dir }) => {
  const systems = detectBuildSystems(dir)
  const [build, test, clean] = (['build', 'test', 'clean'] as const).map((task) => commandFor(systems, task)?.command)
  return Promise.resolve({
    fields: { build_systems: systems.map(({ name }) => name), commands: { build, test, clean } },
  })
}

export function buildTools(services: ReposServices): Tool[] {
  const { workspace, fanOut } = services
  return [
    reposTool(services, {
      name: 'meta_detect_build_systems',
      description:
        "Each project's build systems (npm, pnpm, yarn, cargo, go, make, maven, gradle, python), and the commands that meta_build, meta_run_tests and meta_clean would run there.",
      effect: 'reads',
      input: z.strictObject(byTag),
      summarize: where,
      run: (args, scopeOf) => fanOut.read(scopeOf(args), detect),
    }),
    reposTool(services, {
      name: 'meta_build',
      description:
        'Build each project with its own build system, after the projects that it depends on. One with no build command is skipped, and so is one whose dependency failed.',
      effect: 'writes',
      input: z.strictObject({
        ...byTag,
        release: z.boolean().optional().describe('Build for release, where the build system has such a mode.'),
        ...timeout,
      }),
      summarize: (args) => `${where(args)}${args.release ? ', for release' : ''}`,
      run(args, scopeOf) {
        const { needs } = dependenciesOf(workspace.listedWithRoot())
        return runInOrder(fanOut, scopeOf(args), needs, runTask(args.release ? 'release' : 'build'))
      },
    }),
    reposTool(services, {
      name: 'meta_run_tests',
      description:
        "Run each project's tests with its own build system, side by side. One with no test command is skipped.",
      effect: 'writes',
      input: z.strictObject({ ...byProjectOrTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fanOut.run(scopeOf(args), runTask('test')),
    }),
    reposTool(services, {
      name: 'meta_clean',
      description: "Run each project's own clean command, the root aside. One with no such command is skipped.",
      effect: 'destroys',
      withoutRoot: true,
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fanOut.run(scopeOf(args), runTask('clean')),
    }),
  ]
}
