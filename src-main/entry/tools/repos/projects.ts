import { z } from 'zod'
import { withoutCredentials } from '@shared/credentials'
import { impactOf } from '@shared/dependencies'
import { Failure } from '@shared/failure'
import { dependenciesOf, orderWithNeeds } from '../../../projects/repos/order'
import { findPlugins } from '../../../projects/repos/plugins'
import type { ListedProject } from '../../../base/workspace/project'
import { NOT_CLONED } from '../../../base/workspace/workspace'
import type { Tool } from '../tool'
import { byTag, project, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

function described({ name, path, repo, tags }: ListedProject): object {
  // A URL in a manifest sometimes holds a password or a token.
  return { name, path: path || '.', repo: repo && withoutCredentials(repo), tags }
}

export function projectTools(services: ReposServices): Tool[] {
  const { workspace } = services
  return [
    reposTool(services, {
      name: 'meta_list_projects',
      description:
        "The workspace's projects in manifest order, with their folders and tags, and whether each is cloned.",
      effect: 'reads',
      ownCheckouts: true,
      withoutRoot: true,
      input: z.strictObject(byTag),
      summarize: where,
      run(args, scopeOf) {
        const projects = scopeOf(args).projects.map((listed) => {
          const opened = workspace.tryOpen(listed)
          const refused = opened instanceof Failure && opened.code !== NOT_CLONED && { error: opened.message }
          return { ...described(listed), exists: !(opened instanceof Failure), ...refused }
        })
        return { data: { root: workspace.root, projects } }
      },
    }),
    reposTool(services, {
      name: 'meta_get_config',
      description:
        "The workspace's root, its manifest's name (null if it has none), and all that it says of each project.",
      effect: 'reads',
      ownCheckouts: true,
      input: z.strictObject({}),
      summarize: () => '',
      run() {
        const projects = workspace
          .listed()
          .map((listed) => ({ ...described(listed), provides: listed.provides, depends_on: listed.dependsOn }))
        return { data: { root: workspace.root, manifest: workspace.manifest()?.file ?? null, projects } }
      },
    }),
    reposTool(services, {
      name: 'meta_get_project_path',
      description: "The absolute path of a project's checkout, or of your worktree of it if you have one.",
      effect: 'reads',
      input: z.strictObject({ project }),
      summarize: where,
      run(args, scopeOf) {
        const found = workspace.resolve(args.project)
        return {
          data: { project: found.name, path: scopeOf(args).worktreeOf?.(found)?.dir ?? found.dir, exists: true },
        }
      },
    }),
    reposTool(services, {
      name: 'meta_list_plugins',
      description:
        'The meta-* executables in .meta/plugins of the workspace and of the home folder, and on the PATH. None is run.',
      effect: 'reads',
      ownCheckouts: true,
      input: z.strictObject({}),
      summarize: () => '',
      run: async () => ({ data: { plugins: await findPlugins(workspace.root) } }),
    }),
    reposTool(services, {
      name: 'meta_analyze_impact',
      description:
        "Which projects a change to this one affects, by the manifest's depends_on and provides: those that depend on it directly, and those that do only through others.",
      effect: 'reads',
      ownCheckouts: true,
      input: z.strictObject({ project }),
      summarize: where,
      run(args) {
        const { name } = workspace.find(args.project)
        const { direct, transitive } = impactOf(dependenciesOf(workspace.listedWithRoot()).needs, name)
        const total = direct.length + transitive.length
        return {
          data: { project: name, direct_dependents: direct, transitive_dependents: transitive, total_affected: total },
        }
      },
    }),
    reposTool(services, {
      name: 'meta_execution_order',
      description: 'The projects in an order that puts each after all that it depends on. A cycle is an error.',
      effect: 'reads',
      ownCheckouts: true,
      withoutRoot: true,
      input: z.strictObject(byTag),
      summarize: where,
      run(args, scopeOf) {
        const names = new Set(scopeOf(args).projects.map((listed) => listed.name))
        const { needs, unresolved } = dependenciesOf(workspace.listedWithRoot())
        const order = orderWithNeeds(needs, [...names]).filter((name) => names.has(name))
        return { data: { execution_order: order, ...(unresolved.length > 0 && { unresolved }) } }
      },
    }),
  ]
}
