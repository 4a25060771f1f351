import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { parseSettings } from '../../../base/workspace/settings-file'
import { checkSettings, counted, letChecksGo } from '../../../testing/checks'
import { type TestHost, testHost } from '../../../testing/host'
import { twoMachines } from '../../../testing/machines'
import { manyRepos } from '../../../testing/many-repos'

// Each land adds a file such as `a.land`. A run is known by those that it sees, such as `ab`, and waits to be let go.
const SCRIPT = `seen=$(find "$TOP" -name '*.land' | sed 's|.*/||; s|.land||' | sort | tr -d '\\n')
echo "$seen $PWD $SWARMDECK_PORT" >> ~/begun
until test -e ~/go -o -e ~/go-$seen; do sleep 0.02; done
! grep -r --include='*.land' BROKEN "$TOP" && git rev-parse HEAD^{tree} >> ~/passed`

const settings = (atOnce: number, more = '', top = '.') =>
  checkSettings(`TOP=${top}; ${SCRIPT}`, 'gate: true', `gates_at_once: ${atOnce}\n${more}`)
const inHome = (name: string) => path.join(process.env.HOME!, name)
const lines = (name: string) => (counted(name) ? fs.readFileSync(inHome(name), 'utf8').trim().split('\n') : [])
const begun = () => lines('begun').map((line) => line.split(' ')[0])
const hasBegun = (...runs: string[]) => expect.poll(() => begun().toSorted()).toEqual(runs.toSorted())
const letGo = (...runs: string[]) => runs.forEach((run) => fs.writeFileSync(inHome(`go-${run}`), ''))

/** Lands by letter. A capital letter is a bad land. */
function queueOf(host: TestHost) {
  const ask: TestHost['operator']['request'] = (...args) => host.operator.request(...args)
  const all = () => ask('changesets.list', {})
  const of = async (name: string) => (await all()).find(({ agent }) => agent === name)!
  const agents = new Map<string, Awaited<ReturnType<TestHost['agent']>>>()
  const send = async (letters: string, folders = [''], more: Record<string, string> = {}) => {
    for (const letter of letters) {
      const name = letter.toLowerCase()
      const agent = agents.get(name) ?? (await host.agent(name))
      agents.set(name, agent)
      const before = (await of(name))?.changeset
      const files = folders.map((folder) => [`${folder}${name}.land`, letter === name ? 'ok\n' : 'BROKEN\n'])
      agent.land({ ...Object.fromEntries(files), ...more }, { message: `Add ${name}` }).catch(() => {})
      await expect.poll(async () => (await of(name))?.changeset !== before && (await of(name)).status).toBe('waiting')
    }
  }
  const states = async () =>
    Object.fromEntries((await all()).toReversed().map((one) => [one.agent, one.waiting_for ?? one.status]))
  const reaches = (wanted: Record<string, string>) => expect.poll(states).toMatchObject(wanted)
  const runs = () => ask('checks.runs', {})
  const thrownAway = async () => (await runs()).ended.flatMap((run) => run.thrown_away ?? [])
  const cancel = async (name: string) =>
    ask('calls.cancel', { id: (await runs()).running.find(({ first }) => first?.agent === name)!.call })
  const pause = (paused: boolean) => ask('pause.set', { paused })
  /** Sends them so that they are one batch. */
  const sendTogether = async (letters: string) => {
    await pause(true)
    await send(letters)
    await pause(false)
  }
  return { ask, agents, of, send, sendTogether, reaches, runs, thrownAway, cancel, pause }
}

async function gated(atOnce: number, more?: string) {
  const host = await testHost({ files: settings(atOnce, more) })
  const { repo } = host
  /** Every head that a land has given the branch has passed as that very tree, and no run or ref is left. */
  const isSound = async () => {
    const moves = repo.git('reflog', '--format=%T %ae', 'main').split('\n')
    const trees = moves.filter((move) => move.includes('@agents.')).map((move) => move.split(' ')[0])
    expect(trees).not.toEqual([])
    expect(lines('passed')).toEqual(expect.arrayContaining(trees))
    await expect.poll(() => repo.git('for-each-ref', 'refs/swarmdeck/candidates')).toBe('')
    expect((await host.operator.request('checks.runs', {})).running).toEqual([])
  }
  return { host, repo, isSound, ...queueOf(host) }
}

/** The lands a, b and c, each in a run on top of the one before. */
async function threeRunning(letters = 'abc') {
  const queue = await gated(3)
  for (const [index, letter] of letters.split('').entries()) {
    await queue.send(letter)
    await hasBegun(...['a', 'ab', 'abc'].slice(0, index + 1))
  }
  return queue
}

const LANDED = 'landed'
const FAILED = 'failed_checks'

test('lands are checked on top of each other up to the limit, each run in its own folder with its own ports', async () => {
  const { send, of, reaches, runs, isSound } = await threeRunning()
  await send('de')
  for (const column of [1, 2]) expect(new Set(lines('begun').map((line) => line.split(' ')[column])).size).toBe(3)
  expect((await runs()).running.map((run) => [run.first?.agent, run.changesets, run.on_top_of])).toEqual([
    ['a', 1, undefined],
    ['b', 1, 1],
    ['c', 1, 2],
  ])
  expect(await Promise.all(['a', 'c', 'd'].map(async (name) => (await of(name)).reason))).toEqual([
    'Its checks are running.',
    'Its checks are running, on top of changesets that are still being checked.',
    'The changesets ahead of it are being checked.',
  ])
  letGo('a')
  await reaches({ a: LANDED, b: 'checks' })
  await hasBegun('a', 'ab', 'abc', 'abcde')
  letGo('ab')
  await reaches({ b: LANDED, c: 'checks' })
  letChecksGo()
  await reaches({ c: LANDED, d: LANDED, e: LANDED })
  expect(counted()).toBe(4)
  await isSound()
})

test('without the setting, a land waits for the run ahead of it', async () => {
  const { send, reaches, runs } = queueOf(await testHost({ files: checkSettings(`TOP=.; ${SCRIPT}`) }))
  await send('abc')
  await hasBegun('a')
  expect((await runs()).running).toHaveLength(1)
  letChecksGo()
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  expect(begun()).toEqual(['a', 'abc'])
})

test('a run that passes first lands all that it holds', async () => {
  const { reaches, thrownAway, isSound } = await threeRunning()
  letGo('abc')
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await expect.poll(thrownAway).toEqual(['Another run has passed.', 'Another run has passed.'])
  await isSound()
})

test('when the one ahead fails, the runs on top are thrown away and nobody else is blamed', async () => {
  const { reaches, runs, thrownAway, isSound } = await threeRunning('Abc')
  letGo('abc')
  await expect.poll(async () => (await runs()).ended).toMatchObject([{ passed: false }])
  await hasBegun('a', 'ab', 'abc', 'ac')
  letGo('a')
  await reaches({ a: FAILED, b: 'checks', c: 'checks' })
  await hasBegun('a', 'ab', 'abc', 'ac', 'bc')
  await expect.poll(thrownAway).toEqual(Array(2).fill('A changeset in it failed its checks.'))
  letChecksGo()
  await reaches({ b: LANDED, c: LANDED })
  await isSound()
})

test('one round of runs finds the bad one of a batch, and checks the rest without it', async () => {
  const { sendTogether, of, reaches, isSound } = await gated(6)
  await sendTogether('aBcd')
  letGo('abcd')
  await hasBegun('abcd', 'a', 'ab', 'abc', 'abd', 'acd', 'bcd')
  letGo('a', 'ab')
  await reaches({ a: LANDED, b: FAILED, c: 'checks' })
  expect((await of('b')).checks).toMatchObject([{ output: expect.stringContaining('b.land:BROKEN') }])
  letGo('acd')
  await reaches({ c: LANDED, d: LANDED })
  expect(counted()).toBe(7)
  await isSound()
})

test('several bad ones are all found', async () => {
  const { sendTogether, reaches, isSound } = await gated(3)
  letChecksGo()
  await sendTogether('AbcDEfG')
  await reaches({ a: FAILED, b: LANDED, c: LANDED, d: FAILED, e: FAILED, f: LANDED, g: FAILED })
  await isSound()
})

test('a cancel fails only the changesets that its run adds', async () => {
  const { cancel, of, reaches, isSound } = await threeRunning()
  await cancel('b')
  await reaches({ a: 'checks', b: FAILED, c: 'checks' })
  expect((await of('b')).checks).toMatchObject([{ output: expect.stringContaining('cancelled') }])
  await hasBegun('a', 'ab', 'abc', 'ac')
  letChecksGo()
  await reaches({ a: LANDED, c: LANDED })
  await isSound()
})

test('a withdrawn changeset ends the runs that hold it, and no other', async () => {
  const { agents, of, reaches, thrownAway, isSound } = await threeRunning()
  await agents.get('b')!.call('withdraw', { changeset: (await of('b')).changeset })
  await hasBegun('a', 'ab', 'abc', 'ac')
  await expect.poll(thrownAway).toEqual(Array(2).fill('A changeset in it was held back or taken out.'))
  letChecksGo()
  await reaches({ a: LANDED, b: 'discarded', c: LANDED })
  await isSound()
})

test('a pass on top of a superseded changeset does not count for its successor', async () => {
  const { send, reaches, repo, isSound } = await threeRunning()
  await send('A')
  letChecksGo()
  await reaches({ a: FAILED, b: LANDED, c: LANDED })
  expect(repo.git('ls-files', '*.land')).toBe('b.land\nc.land')
  await isSound()
})

test('a run that left out a suspect decides nothing about a changeset that has joined below it', async () => {
  const { agents, send, of, reaches, runs, isSound } = await gated(6, 'quiet_paths: ["*.txt"]')
  // The shared files keep x out of the line until a has landed, and b from then on.
  await send('a', [''], { 'one.txt': '1\n' })
  await send('X', [''], { 'one.txt': '1\n', 'two.txt': '2\n' })
  await send('B', [''], { 'two.txt': '2\n' })
  letGo('ab', 'b', 'ac', 'bc')
  await expect.poll(async () => (await runs()).ended).toHaveLength(2)
  await send('c')
  await expect.poll(() => lines('passed')).toHaveLength(1)
  letGo('a')
  await expect.poll(begun).toContain('acx')
  await agents.get('b')!.call('withdraw', { changeset: (await of('b')).changeset })
  letChecksGo()
  await reaches({ a: LANDED, x: FAILED, c: LANDED })
  await isSound()
})

test("after the person's commit, no earlier run lands anything", async () => {
  const { repo, reaches, thrownAway, isSound } = await threeRunning()
  repo.commit({ 'p.land': 'ok\n' })
  letGo('a')
  await expect.poll(thrownAway).toEqual(Array(2).fill('The branch, or what waits below it, has changed.'))
  await hasBegun('a', 'ab', 'abc', 'ap', 'abcp')
  await reaches({ a: 'checks' })
  letChecksGo()
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await isSound()
})

test('a pause lets nothing land that passes during it', async () => {
  const { repo, pause, reaches, runs, isSound } = await threeRunning()
  const before = repo.head()
  await pause(true)
  letGo('a')
  await reaches({ a: 'pause', b: 'pause', c: 'pause' })
  await expect.poll(async () => (await runs()).running).toEqual([])
  expect(repo.head()).toBe(before)
  letChecksGo()
  await pause(false)
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await isSound()
})

test('a shutdown fails nobody, and the next host checks them all', async () => {
  const { host, reaches, thrownAway, isSound } = await threeRunning()
  await host.restart()
  await hasBegun('a', 'ab', 'abc', 'abc')
  await reaches({ a: 'checks', b: 'checks', c: 'checks' })
  expect(await thrownAway()).toEqual([])
  letChecksGo()
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await isSound()
})

test('the next check of a branch clears the refs that a killed host has left', async () => {
  const { host, repo, reaches, isSound } = await threeRunning()
  const left = repo.git('for-each-ref', '--format=%(refname)', 'refs/swarmdeck/candidates').split('\n')
  repo.git('update-ref', left[0]!.replace(/\d+$/, '9'), 'main')
  await host.restart()
  letChecksGo()
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await isSound()
})

test('newly trusted settings judge what was being checked', async () => {
  const { ask, repo, reaches, thrownAway } = await threeRunning()
  repo.write(checkSettings('test ! -e b.land'))
  await ask('settings.trust', {})
  await reaches({ a: LANDED, b: FAILED, c: LANDED })
  await expect.poll(thrownAway).toEqual(Array(3).fill('Other settings were trusted.'))
})

test('a changeset that waits for review is no part of the runs on top', async () => {
  const { ask, send, of, reaches, isSound } = await gated(
    3,
    'review: { refs: [main], auto: [docs_only], docs: ["docs/**"] }',
  )
  await send('a', ['docs/'])
  await send('b')
  await send('c', ['docs/'])
  await hasBegun('a', 'b', 'ac')
  letGo('b')
  await ask('changesets.review', { changeset: (await of('b')).changeset, verdict: 'approve', wait: false })
  await expect.poll(begun).toContain('abc')
  letChecksGo()
  await reaches({ a: LANDED, b: LANDED, c: LANDED })
  await isSound()
})

test('runs go on when a changeset of two projects lands below them, and when a third project moves', async () => {
  const { host, web } = await manyRepos(settings(3, '', '..'))
  const { send, reaches } = queueOf(host)
  await send('a', ['api/', 'lib/'])
  await hasBegun('aa')
  web.commit({ more: '1\n' })
  await send('b', ['api/'])
  await hasBegun('aa', 'aab')
  letGo('aa')
  await reaches({ a: LANDED, b: 'checks' })
  letGo('aab')
  await reaches({ b: LANDED })
  expect(begun().toSorted()).toEqual(['aa', 'aa', 'aab', 'aab'])
})

test('a run that saw a withdrawn change of another project is thrown away', async () => {
  const { host } = await manyRepos(settings(3, '', '..'))
  const { agents, of, send, reaches } = queueOf(host)
  await send('a', ['api/', 'lib/'])
  await send('b', ['api/'])
  await hasBegun('aa', 'aab')
  await agents.get('a')!.call('withdraw', { changeset: (await of('a')).changeset })
  await hasBegun('aa', 'aab', 'b')
  letGo('b')
  await reaches({ b: LANDED })
})

test('a push that the remote declines is not repeated while its halves are checked', async () => {
  const { remote, laptop } = await twoMachines(settings(3)['swarmdeck.yaml'])
  const hook = `#!/bin/sh\necho >> '${inHome('pushes')}'; read old new ref; ! git diff --name-only $old $new | grep a.land\n`
  fs.writeFileSync(path.join(remote.dir, 'hooks/pre-receive'), hook, { mode: 0o755 })
  const { sendTogether, reaches } = queueOf(laptop.host)
  await sendTogether('ab')
  letGo('ab')
  await hasBegun('ab', 'a')
  letGo('a')
  await reaches({ a: 'failed', b: 'checks' })
  await hasBegun('ab', 'a', 'b')
  letGo('b')
  await reaches({ b: LANDED })
  expect([counted('pushes'), counted()]).toEqual([3, 3])
})

test.each(['0', '1.5', '33', 'many'])('gates_at_once: %s is refused', (value) => {
  expect(() => parseSettings(Buffer.from(`gates_at_once: ${value}\n`))).toThrow(/gates_at_once.*expected/s)
})
