import { onTestFinished, vi } from 'vitest'
import { GITHUB_TOKEN, GithubStandIn } from './github'
import { serveWorkspace, type TestAgent } from './host'
import { clonesOf } from './machines'
import { rows, sandbox, TestRepo } from './sandbox'
import { SCRIPTED_SETTINGS } from './scripted-launcher'

/** Starts a task in a worktree, which comes as a repository. */
export async function startInWorktree(agent: TestAgent, task: string, more: object = {}) {
  const started = await agent.start(task, { worktree: true, ...more })
  return Object.assign(new TestRepo(started.worktree), { started })
}

/** Lands, and forces past a stop. */
export async function landAnyway(agent: TestAgent, args: Record<string, unknown> = {}) {
  const answer = await agent.try('commit_and_land', args)
  return answer.status === 'stopped'
    ? agent.try('commit_and_land', { changeset: answer.changeset, force: true })
    : answer
}

/** Syncs, and answers with all the messages that the agent has. */
export async function newsFor(agent: TestAgent) {
  const texts: string[] = []
  for (let answer = await agent.try('meta_sync'); answer.notices?.length; answer = await agent.call('who'))
    for (const { level, untrusted } of answer.notices) if (level === 'message') texts.push(untrusted.text)
  return texts.join('\n\n')
}

/**
 * A host that lands through pull requests, with the agents ada and bo. It knows the remote by an address that git maps
 * to a folder. `colleague` is a clone in which people work. With `forge`, a stand-in plays GitHub.
 */
export async function team({ forge = false, address = 'git@github-work:acme/shop.git' } = {}) {
  const box = sandbox()
  const { remote, clone } = clonesOf(box, { 'a.txt': rows(), 'b.txt': rows() })
  const [repo, colleague] = [clone('shop'), clone('colleague')]
  const github = new GithubStandIn(remote)
  onTestFinished(() => github.stop())
  if (forge) await github.start()
  vi.stubEnv('GH_ENTERPRISE_TOKEN', GITHUB_TOKEN)
  const settings = forge ? `forge: github\nforge_url: ${github.site}` : 'pull_requests: true'
  repo.write({
    'swarmdeck.yaml': `remote: origin\n${settings}\n${SCRIPTED_SETTINGS}`,
    '.git/info/exclude': 'swarmdeck.yaml',
  })
  repo.git('config', `url.${remote.dir}.insteadOf`, address)
  repo.git('remote', 'set-url', 'origin', address)
  const host = await serveWorkspace(repo.dir)
  const [ada, bo] = await host.agents('ada', 'bo')
  const push = (files: Record<string, string>, branch = 'main') => {
    colleague.git('fetch', '--quiet')
    colleague.git('checkout', '--quiet', '--detach', `origin/${branch}`)
    const commit = colleague.commit(files)
    colleague.git('push', '--quiet', 'origin', `HEAD:${branch}`)
    return commit
  }
  const squash = (branch: string) => {
    const tree = remote.git('merge-tree', '--write-tree', 'main', branch)
    remote.git('update-ref', 'refs/heads/main', remote.git('commit-tree', tree, '-p', 'main', '-m', 'Squashed'))
  }
  const show = (task: string) => host.operator.request('tasks.show', { task })
  return { box, remote, repo, colleague, github, host, ada, bo, push, squash, show }
}
