import fs from 'node:fs'
import path from 'node:path'
import { rate } from './figures.mjs'
import { importedCommit, ownFiles, run } from './rig.mjs'

let version = 0

/** New contents for an agent's two files. */
export function nextFiles(agent, count) {
  return ownFiles(agent, count).map((file) => [file, `// ${file}\nexport const version = ${++version}\n`.repeat(10)])
}

function write(dir, files) {
  for (const [file, content] of files) fs.writeFileSync(path.join(dir, file), content)
  return files.map(([file]) => file)
}

/** Commits a second, made with `git add` and `git commit` one after another, as git is configured by default. */
export function inSeries(rig, dir, count, agents, seconds) {
  let turn = 0
  return rate([dir], seconds, () => {
    rig.git(dir, ['add', ...write(dir, nextFiles(turn++ % agents, count))])
    rig.git(dir, ['commit', '--quiet', '--message', 'Change'])
  })
}

/** Commits a second in batches of 64, synced to disk, with the checkout following: git alone, with no server. */
export async function batchedCeiling(rig, dir, count, agents, seconds) {
  const durable = ['-c', 'core.fsync=all', '-c', 'fastimport.unpackLimit=0']
  const size = Math.min(64, agents)
  let [turn, head] = [0, rig.git(dir, ['rev-parse', 'main'])]
  const batches = await rate([dir], seconds, () => {
    const commits = Array.from({ length: size }, (_, n) =>
      importedCommit('Change', nextFiles(turn++ % agents, count), n === 0 && head),
    )
    const stream = commits.join('').replaceAll('commit refs/heads/main\n', 'commit refs/scratch\nmark :1\n')
    const next = rig.git(dir, [...durable, 'fast-import', '--quiet', '--force'], `${stream}get-mark :1\n`)
    rig.git(dir, ['read-tree', '-m', '-u', head, next])
    rig.git(dir, [...durable, 'update-ref', 'refs/heads/main', next, head])
    head = next
  })
  rig.git(dir, ['repack', '-dq', '--geometric=2'])
  return batches * size
}

/** Pushes a second when each agent has a clone, and pulls with rebase until its push goes through. */
export async function clonePerAgent(rig, dir, count, agents, seconds) {
  const remote = fs.mkdtempSync(path.join(rig.root, 'remote-'))
  rig.git(dir, ['clone', '--quiet', '--bare', '.', remote])
  const clones = Array.from({ length: agents }, (_, n) => `${remote}-${n}`)
  for (const clone of clones) rig.git(rig.root, ['clone', '--quiet', '--shared', remote, clone])
  const end = performance.now() + seconds * 1000
  let pushes = 0
  await rate(clones, seconds, async (clone, agent) => {
    const git = (...args) => run('git', args, { cwd: clone, env: rig.env })
    await git('add', ...write(clone, nextFiles(agent, count)))
    await git('commit', '--quiet', '--message', 'Change')
    while (performance.now() < end) {
      const pushed = await git('push', '--quiet').then(
        () => true,
        () => false,
      )
      if (pushed && performance.now() < end) pushes++
      if (pushed) return
      await git('pull', '--quiet', '--rebase')
    }
  })
  for (const folder of [remote, ...clones]) fs.rmSync(folder, { recursive: true })
  return pushes / seconds
}
