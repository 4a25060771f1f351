import path from 'node:path'
import { serveWorkspace } from './host'
import { rows, sandbox, TestRepo } from './sandbox'

/** A bare repository with one commit of `files`, and a way to clone it. */
export function clonesOf(box: ReturnType<typeof sandbox>, files: Record<string, string>) {
  const seed = box.repo('seed', files)
  const remote = new TestRepo(path.join(box.root, 'remote.git'))
  seed.git('clone', '--quiet', '--bare', '.', remote.dir)
  const clone = (name: string) => {
    const repo = new TestRepo(path.join(box.root, name))
    seed.git('clone', '--quiet', remote.dir, repo.dir)
    return repo
  }
  return { remote, clone }
}

/** Two clones of one bare repository, each with a host that lands through it and an agent of its name. */
export async function twoMachines(settings = '') {
  const box = sandbox()
  const { remote, clone } = clonesOf(box, { 'a.txt': rows(), 'swarmdeck.yaml': `remote: origin\n${settings}` })
  const machine = async (name: string) => {
    const repo = clone(name)
    const host = await serveWorkspace(repo.dir)
    return { repo, host, agent: await host.agent(name) }
  }
  return { box, remote, laptop: await machine('laptop'), desktop: await machine('desktop') }
}
