import path from 'node:path'
import { serveWorkspace } from './host'
import { rows, sandbox, TestRepo } from './sandbox'

/** Two clones of one bare repository, each with a host that lands through it and an agent of its name. */
export async function twoMachines(settings = '') {
  const box = sandbox()
  const seed = box.repo('seed', { 'a.txt': rows(), 'swarmdeck.yaml': `remote: origin\n${settings}` })
  const remote = new TestRepo(path.join(box.root, 'remote.git'))
  seed.git('clone', '--quiet', '--bare', '.', remote.dir)
  const machine = async (name: string) => {
    const repo = new TestRepo(path.join(box.root, name))
    seed.git('clone', '--quiet', remote.dir, repo.dir)
    const host = await serveWorkspace(repo.dir)
    return { repo, host, agent: await host.agent(name) }
  }
  return { box, remote, laptop: await machine('laptop'), desktop: await machine('desktop') }
}
