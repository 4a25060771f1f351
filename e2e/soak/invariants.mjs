import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { SENDERS, WORKERS } from './swarm.mjs'

const lines = (text) => text.split('\n').filter(Boolean)

/** Throws unless every promise that the swarm was given still holds. Call it once the last host has stopped. */
export function verify({ rig, workspace, batchLog }, swarm) {
  const git = (project, args, input) => rig.git(path.join(workspace, project), args, input)
  const onDisk = (file) => fs.readFileSync(path.join(workspace, file), 'utf8')
  const added = (project, refs) => new Set(lines(git(project, ['log', '-m', '-p', '--format=', `--glob=${refs}`])))

  for (const project of ['api', 'web']) {
    const format = '--format=%H %(trailers:key=Swarmdeck-Changeset,valueonly,separator=%x2C)'
    const onBranch = lines(git(project, ['log', format, 'main'])).filter((line) => line.includes(' cs_'))
    const promised = swarm.lands.flatMap(({ changeset, commits }) =>
      commits.filter((one) => one.project === project).map(({ commit }) => `${commit} ${changeset}`),
    )
    const unasked = onBranch.filter((line) => !promised.includes(line)).map((line) => line.split(' ')[0])
    const told = unasked.map((commit) => git(project, ['show', '--stat', '--format=%h %an: %B', commit]))
    assert.deepEqual(told, [], `${project} has no land that was not acknowledged`)
    assert.deepEqual(onBranch.toSorted(), promised.toSorted(), `${project} has each acknowledged land`)
    assert.equal(new Set(onBranch.map((line) => line.split(' ')[1])).size, onBranch.length, 'No land is there twice')

    for (const name of WORKERS) {
      const files = lines(git(project, ['log', `--author=^${name} `, '--name-only', '--format=', 'main']))
      const foreign = files.filter((file) => !file.startsWith(name))
      assert.deepEqual(foreign, [], `Nothing that a sync wrote has landed as the work of ${name}`)
    }

    const subjects = new Set(lines(git(project, ['log', '--format=%s', 'main'])))
    for (const { subject } of swarm.handCommits.filter((one) => one.project === project))
      assert.ok(subjects.has(subject), `${project} has "${subject}"`)
    const saved = added(project, 'refs/swarmdeck')
    for (const { content } of swarm.drafts.filter((one) => one.project === project))
      assert.ok(saved.has(`+${content.trim()}`), `The ${content.trim()} is saved`)
    const own = swarm.uncommitted.has(`${project}/base.txt`) ? ['M base.txt', '?? untracked.txt'] : []
    assert.deepEqual(lines(git(project, ['status', '--porcelain'])), own, `The checkout of ${project} is whole`)
  }
  for (const [file, content] of [...swarm.committed, ...swarm.uncommitted]) assert.equal(onDisk(file), content, file)
  for (const name of SENDERS) {
    const turns = [...swarm.committed.keys()].filter((file) => file.startsWith(`web/${name}/`)).length
    assert.ok(onDisk('web/rows.txt').includes(`${name} at ${turns}.`), `No merge undid the row of ${name}`)
  }

  for (const project of ['left', 'right']) {
    const state = [git(project, ['log', '--format=%s']), git(project, ['status', '--porcelain'])]
    assert.deepEqual(state, ['Begin', ''], `${project} is put back`)
    const kept = added(project, 'refs/swarmdeck/rollback')
    for (const line of lines(fs.readFileSync(batchLog, 'utf8')).filter((one) => one.includes(`/${project} `)))
      for (const kind of ['commit', 'edit', 'new'])
        assert.ok(kept.has(`+${line.split(' ').at(-1)} ${kind}`), `The ${kind} of ${line} is kept`)
  }
  for (const project of ['api', 'web', 'left', 'right']) git(project, ['fsck', '--strict', '--no-dangling'])
}
