import { serveWorkspace } from './host'
import { sandbox } from './sandbox'

const MANIFEST = `projects:
  web: { tags: [front], depends_on: [http] }
  lib: { tags: [back, core] }
  api: { tags: [back], provides: [http], depends_on: [lib] }
`

/** Serves a root repository with the projects `web`, `lib` and `api`, each holding a `README`. `files` go to the root. */
export async function manyRepos(files: Record<string, string> = {}) {
  const box = sandbox()
  const root = box.repo('My Projects (old)', { '.meta.yaml': MANIFEST, '.gitignore': '/web\n/lib\n/api\n', ...files })
  const project = (name: string) => box.repo(`My Projects (old)/${name}`, { README: `${name}\n` })
  const projects = { web: project('web'), lib: project('lib'), api: project('api') }
  const host = await serveWorkspace(root.dir)
  return { box, root, ...projects, host, ada: await host.agent('ada') }
}

/** One field of each project's result, by project. */
export function byProject(answer: Record<string, unknown>, field: string) {
  const results = answer.results as Record<string, ReturnType<typeof JSON.parse>>[]
  return Object.fromEntries(results.map((result) => [result.project, result[field]]))
}

/** A shell command in which `$p` is the name of the project's folder. */
export function script(text: string) {
  return ['sh', '-c', `p=\${PWD##*/}; ${text}`]
}
